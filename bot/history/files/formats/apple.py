"""Apple Music Play Activity, where each pause and seek starts a new row of the same listen.

Newer ones name no artists. Those come from the export's other files, as rows marked `credit`.
"""

from dataclasses import replace
from datetime import timedelta

import msgspec
import polars as pl

from bot.clock import DAY_MS
from bot.history.files import documents, values
from bot.history.files.contents import Contents, checked_plays, left_early
from bot.history.files.documents import Document, Whole
from bot.history.files.limits import UnreadableFile
from bot.history.sources import Source

NEEDED = {"time": "Event End Timestamp", "played_ms": "Play Duration Milliseconds"}
OPTIONAL: tuple[str, ...] = ("artist", "album", "duration_ms", "event", "media_type", "start_position")
OPTIONAL += ("container_artist", "container_type")
LIBRARY = {**dict.fromkeys(["artist", "title", "album"], pl.String), "duration_ms": pl.Int64}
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
    duration_ms: Whole | None = msgspec.field(name="Track Duration", default=None)


def is_play_activity(text: str) -> bool:
    return "End Reason Type" in text.partition("\n")[0]


def library(document: Document) -> Contents:
    tracks = documents.records(Source.APPLE_MUSIC, document.entries(), LibraryTrack, LIBRARY)
    return Contents(Source.APPLE_MUSIC, tracks.rows.with_columns(credit=True))


def daily_tracks(rows: pl.DataFrame) -> Contents:
    names = pl.col("description").str.splitn(" - ", 2).struct.rename_fields(["artist", "title"]).struct.unnest()
    day = pl.col("date").str.to_date("%Y%m%d", strict=False) if "date" in rows.columns else pl.lit(None, pl.Date)
    return Contents(Source.APPLE_MUSIC, rows.select(names, day=day, credit=True))


def play_activity(table: Contents) -> Contents:
    """One file, for `finish`."""
    for meaning, header in NEEDED.items():
        if meaning not in table.rows.columns:
            raise UnreadableFile(f"it looks like Apple Music's Play Activity, but has no column “{header}”.")
    table = replace(table, source=Source.APPLE_MUSIC).with_defaults(**dict.fromkeys(OPTIONAL, pl.String))
    table = table.with_columns(
        *(values.whole_numbers(pl.col(name)).alias(name) for name in ("played_ms", "duration_ms", "start_position")),
        pl.col("event", "end_reason", "media_type", "container_type").str.to_uppercase(),
        time=pl.when(pl.col("title").is_not_null()).then("time"),
    )
    # A seek's "duration" is the distance jumped.
    heard = pl.when(pl.col("end_reason") == "SCRUB_END").then(0).otherwise(pl.col("played_ms").clip(0))
    day = pl.from_epoch((pl.col("ended_ms") // DAY_MS).cast(pl.Int32, strict=False), "d")
    return (
        values.timed(table)
        .with_columns(played_ms=heard, day=day, credit=False)
        .leave_out("not a play", pl.col("event") != "PLAY_END")
        .leave_out("video", pl.col("media_type") == "VIDEO")
    )


def finish(contents: Contents) -> Contents:
    """Takes all the files of an export together."""
    if "ended_ms" not in contents.rows.columns:
        raise UnreadableFile("it has no times of plays. Apple keeps those in “Apple Music Play Activity.csv”.")
    plays = _with_artists(contents.rows.filter(~pl.col("credit")), contents.rows)
    if plays["title"].count() and not plays["artist"].count():
        raise UnreadableFile(NO_ARTISTS)
    checked = checked_plays(replace(contents, rows=plays))
    return checked.without_repeats(_listens(checked.rows.unique(maintain_order=True)))


def _with_artists(plays: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Give each play the one artist that `rows` name for its title and its album, length or day.

    A title alone is never enough: many songs are called "Home". The daily list goes by the local day.
    """
    named = rows.drop_nulls(["artist", "title"]).select("artist", "title", "album", "duration_ms", "day").unique()
    days_around = pl.concat(named.with_columns(pl.col("day") + timedelta(days=shift)) for shift in (-1, 0, 1))
    for credits, same in ((named, "album"), (named, "duration_ms"), (named, "day"), (days_around, "day")):
        plays = _credited(plays, credits, same)
    plays = _credited(plays, plays.drop_nulls("artist"), "album")
    # A station or a playlist has the artist that it was made around, whoever is playing.
    of_album = ~pl.col("container_type").str.contains("RADIO|STATION|PLAYLIST").fill_null(False)
    return plays.with_columns(pl.coalesce("artist", pl.when(of_album).then("container_artist")))


def _credited(plays: pl.DataFrame, credits: pl.DataFrame, same: str) -> pl.DataFrame:
    named = credits.group_by("title", same).agg(credited=pl.col("artist").first(), count=pl.col("artist").n_unique())
    plays = plays.join(named.filter(count=1).drop("count"), on=["title", same], how="left", maintain_order="left")
    return plays.with_columns(pl.coalesce("artist", "credited")).drop("credited")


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
