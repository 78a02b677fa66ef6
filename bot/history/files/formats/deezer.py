"""Deezer's workbook of personal data, or its sheet of listening saved as a table."""

from dataclasses import replace

import polars as pl

from bot.history.files import values
from bot.history.files.contents import Contents, checked_plays, left_early
from bot.history.files.limits import UnreadableFile
from bot.history.sources import Source

FAVOURITES = "Favourite tracks"


def wanted_sheets(sheets: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """The listening history, and the favourite songs as a playlist. Their date is when they were added."""
    wanted = {name: table for name, table in sheets.items() if "played_s" in table.columns}
    for name, table in sheets.items():
        if name.endswith("favoriteSong"):
            wanted[name] = table.drop("date", "time", strict=False).with_columns(playlist_name=pl.lit(FAVOURITES))
    return wanted


def history(table: Contents) -> Contents:
    """A row has the play's start, and the seconds heard or -1 for unknown."""
    if not {"date", "time"} & set(table.rows.columns):
        raise UnreadableFile("it looks like Deezer's listening history, but has no column “Date”.")
    seconds = values.large_numbers(pl.col("played_s"))
    played = pl.when(seconds >= 0).then(seconds * 1000).cast(pl.Int64, strict=False)
    table = table.with_columns(time=values.time_cells(table.rows), played_ms=played)
    plays = values.timed(replace(table, source=Source.DEEZER).select("artist", "title", "album", "time", "played_ms"))
    ended = pl.col("ended_ms") + pl.col("played_ms").fill_null(0)
    return checked_plays(plays.with_columns(ended_ms=ended, skipped=left_early(pl.lit(None, pl.Int64))))
