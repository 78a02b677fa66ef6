"""Apple Music Play Activity, where each pause and seek starts a new row of the same listen."""

import polars as pl

from bot.imports import values
from bot.imports.contents import Contents, Unreadable, checked_plays, left_early
from bot.store.sources import Source

NEEDED = {"time": "Event End Timestamp", "played_ms": "Play Duration Milliseconds"}
OPTIONAL = ("artist", "album", "duration_ms", "event", "media_type", "start_position")
RAN_OUT = "NATURAL_END_OF_TRACK"
MOVED = ["TRACK_SKIPPED_FORWARDS", "TRACK_SKIPPED_BACKWARDS", "MANUALLY_SELECTED_PLAYBACK_OF_A_DIFF_ITEM"]


def play_activity(rows: pl.DataFrame) -> Contents:
    for meaning, header in NEEDED.items():
        if meaning not in rows.columns:
            raise Unreadable(f"it looks like Apple Music's Play Activity, but has no column “{header}”.")
    rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in OPTIONAL if name not in rows.columns)
    rows = rows.with_columns(
        *(values.whole_numbers(pl.col(name)).alias(name) for name in ("played_ms", "duration_ms", "start_position")),
        pl.col("event", "end_reason", "media_type").str.to_uppercase(),
        ended_ms=values.times(rows.select(pl.when(pl.col("title").is_not_null()).then("time")).to_series()),
    )
    # Newer files name the artist on only some of an album's rows.
    artists = pl.col("artist").drop_nulls()
    album_artist = pl.when(artists.n_unique() == 1).then(artists.first()).over("album", "title")
    # A seek's "duration" is the distance jumped.
    heard = pl.when(pl.col("end_reason") == "SCRUB_END").then(0).otherwise(pl.col("played_ms").clip(0))
    rows = rows.with_columns(artist=pl.coalesce("artist", album_artist), played_ms=heard)
    contents = checked_plays(
        Contents(Source.APPLE_MUSIC, rows)
        .leave_out("not a play", pl.col("event") != "PLAY_END")
        .leave_out("video", pl.col("media_type") == "VIDEO")
    )
    return contents.without_repeats(_listens(contents.rows.unique(maintain_order=True)))


def _listens(rows: pl.DataFrame) -> pl.DataFrame:
    reason = pl.col("end_reason").fill_null("")
    same_song = (pl.col("title") == pl.col("title").shift()) & (pl.col("artist") == pl.col("artist").shift())
    unfinished = ~reason.shift().is_in([RAN_OUT, *MOVED])
    seeking = reason.shift().str.starts_with("SCRUB")
    continues = same_song & unfinished & (seeking | (pl.col("start_position") > 0).fill_null(True))
    listens = rows.group_by((~continues.fill_null(False)).cum_sum().alias("listen"), maintain_order=True).agg(
        pl.col("artist", "title", "album", "ended_ms", "end_reason").last(),
        pl.col("duration_ms").max(),
        pl.col("played_ms").sum(),
        started_ms=(pl.col("ended_ms") - pl.col("played_ms")).first(),
    )
    stayed = (reason == RAN_OUT) | ~left_early(pl.col("duration_ms"))
    return listens.with_columns(skipped=pl.when(stayed).then(False).when(reason.is_in(MOVED)).then(True))
