"""Apple Music Play Activity, where each pause and seek starts a new row of the same listen.

Newer ones name no artists. Those come from the export's other files, as rows marked `credit`.
"""

from dataclasses import replace

import msgspec
import polars as pl

from bot.clock import DAY_MS
from bot.history.files import documents, values
from bot.history.files.contents import Contents, UnreadableFile, checked_plays, left_early
from bot.history.files.documents import Document
from bot.history.sources import Source

NEEDED = {"time": "Event End Timestamp", "played_ms": "Play Duration Milliseconds"}
OPTIONAL = ("artist", "album", "duration_ms", "event", "media_type", "start_position")
RAN_OUT = "NATURAL_END_OF_TRACK"
MOVED = ["TRACK_SKIPPED_FORWARDS", "TRACK_SKIPPED_BACKWARDS", "MANUALLY_SELECTED_PLAYBACK_OF_A_DIFF_ITEM"]


NO_ARTISTS = (
    "Apple's Play Activity names no artists by itself. Import Apple's whole zip, or zip the file together with "
    "“Apple Music - Play History Daily Tracks.csv” and “Apple Music Library Tracks.json”."
)


class LibraryTrack(msgspec.Struct, rename="pascal"):
    artist: str | None = None
    title: str | None = None
    album: str | None = None


def library(document: Document) -> Contents:
    rows = documents.frame(document.entries(), LibraryTrack, dict.fromkeys(["artist", "title", "album"], pl.String))
    return Contents(Source.APPLE_MUSIC, rows.with_columns(credit=True))


def daily_tracks(rows: pl.DataFrame) -> Contents:
    names = pl.col("description").str.splitn(" - ", 2).struct.rename_fields(["artist", "title"]).struct.unnest()
    day = pl.col("date").str.to_date("%Y%m%d", strict=False) if "date" in rows.columns else pl.lit(None, pl.Date)
    return Contents(Source.APPLE_MUSIC, rows.select(names, day=day, credit=True))


def play_activity(rows: pl.DataFrame) -> Contents:
    """One file, for `finish`."""
    for meaning, header in NEEDED.items():
        if meaning not in rows.columns:
            raise UnreadableFile(f"it looks like Apple Music's Play Activity, but has no column “{header}”.")
    rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in OPTIONAL if name not in rows.columns)
    rows = rows.with_columns(
        *(values.whole_numbers(pl.col(name)).alias(name) for name in ("played_ms", "duration_ms", "start_position")),
        pl.col("event", "end_reason", "media_type").str.to_uppercase(),
        ended_ms=values.times(rows.select(pl.when(pl.col("title").is_not_null()).then("time")).to_series()),
    )
    # A seek's "duration" is the distance jumped.
    heard = pl.when(pl.col("end_reason") == "SCRUB_END").then(0).otherwise(pl.col("played_ms").clip(0))
    day = pl.from_epoch((pl.col("ended_ms") // DAY_MS).cast(pl.Int32, strict=False), "d")
    return (
        Contents(Source.APPLE_MUSIC, rows.with_columns(played_ms=heard, day=day, credit=False))
        .leave_out("not a play", pl.col("event") != "PLAY_END")
        .leave_out("video", pl.col("media_type") == "VIDEO")
    )


def finish(contents: Contents) -> Contents:
    """Takes all the files of an export together."""
    if "ended_ms" not in contents.rows.columns:
        raise UnreadableFile("it has no times of plays. Apple keeps those in “Apple Music Play Activity.csv”.")
    plays = contents.rows.filter(~pl.col("credit"))
    credits = contents.rows.drop_nulls(["artist", "title"])
    for same in (["title", "album"], ["title", "day"], ["title"]):
        named = credits.group_by(same).agg(credited=pl.col("artist").first(), artists=pl.col("artist").n_unique())
        plays = plays.join(named.filter(artists=1).drop("artists"), on=same, how="left", maintain_order="left")
        plays = plays.with_columns(pl.coalesce("artist", "credited")).drop("credited")
    if plays["title"].count() and not plays["artist"].count():
        raise UnreadableFile(NO_ARTISTS)
    checked = checked_plays(replace(contents, rows=plays))
    return checked.without_repeats(_listens(checked.rows.unique(maintain_order=True)))


def _listens(rows: pl.DataFrame) -> pl.DataFrame:
    reason = pl.col("end_reason").fill_null("")
    same_song = (pl.col("title") == pl.col("title").shift()) & (pl.col("artist") == pl.col("artist").shift())
    unfinished = ~reason.shift().is_in([RAN_OUT, *MOVED])
    seeking = reason.shift().str.starts_with("SCRUB")
    continues = same_song & unfinished & (seeking | (pl.col("start_position") > 0).fill_null(True))
    listens = rows.group_by((~continues.fill_null(False)).cum_sum().alias("listen"), maintain_order=True).agg(
        pl.col("artist", "title", "album", "spotify_id", "ended_ms", "end_reason").last(),
        pl.col("duration_ms").max(),
        pl.col("played_ms").sum(),
        started_ms=(pl.col("ended_ms") - pl.col("played_ms")).first(),
    )
    stayed = (reason == RAN_OUT) | ~left_early(pl.col("duration_ms"))
    return listens.with_columns(skipped=pl.when(stayed).then(False).when(reason.is_in(MOVED)).then(True))
