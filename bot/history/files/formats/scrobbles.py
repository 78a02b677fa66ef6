"""Histories that give a song and a time: Last.fm's many exporters, ListenBrainz, and home-made tables."""

import msgspec
import polars as pl

from bot.history.files import documents, values
from bot.history.files.contents import Contents, checked_plays, left_early
from bot.history.files.documents import Document, Whole
from bot.history.sources import Source

LENGTH_OR_YEAR = r"^(?:\d\d?(?::\d\d){1,2}|\d{1,4})$"
SCROBBLE = {"time": pl.String, **dict.fromkeys(["artist", "title", "album", "spotify_id"], pl.String)}


class Details(msgspec.Struct):
    spotify_id: object = None  # players may put anything here


class Recording(msgspec.Struct):
    artist_name: str | None = None
    track_name: str | None = None
    release_name: str | None = None
    additional_info: Details | None = None


class ListenRecord(msgspec.Struct):
    listened_at: Whole | str | None
    track_metadata: Recording

    def row(self) -> tuple[str | None, ...]:
        track = self.track_metadata
        link = track.additional_info.spotify_id if track.additional_info else None
        return str(self.listened_at), track.artist_name, track.track_name, track.release_name, str(link)


class Named(msgspec.Struct):
    text: str | None = msgspec.field(name="#text", default=None)
    name: str | None = None
    uts: str | int | None = None


class LastfmTrack(msgspec.Struct):
    name: str | None
    artist: Named
    album: Named = msgspec.field(default_factory=Named)
    date: Named = msgspec.field(default_factory=Named)  # the song now playing has none

    def row(self) -> tuple[str | None, ...]:
        return str(self.date.uts), self.artist.text or self.artist.name, self.name, self.album.text, None


class LastfmPage(msgspec.Struct):
    track: list[LastfmTrack] | LastfmTrack = []
    recenttracks: "LastfmPage | None" = None

    def tracks(self) -> list[LastfmTrack]:
        listed = (self.recenttracks or self).track
        return listed if isinstance(listed, list) else [listed]


def listenbrainz(document: Document) -> Contents:
    batches = documents.decoded(document.entries(), ListenRecord)
    return _from_rows(Source.LISTENBRAINZ, [_frame([listen.row() for listen in batch]) for batch in batches])


def lastfm_pages(document: Document) -> Contents:
    pages = (page for entry in document.entries() for batch in documents.decoded([entry], LastfmPage) for page in batch)
    return _from_rows(Source.LASTFM, [_frame([track.row() for track in page.tracks()]) for page in pages])


def is_history(rows: pl.DataFrame) -> bool:
    """A playlist may have a Time column too, for lengths, or a Date for years. A catalog's Date is a release's."""
    columns = ["time"] if "tempo" in rows.columns else ["time", "date"]
    return any(name in rows.columns and not rows[name].str.contains(LENGTH_OR_YEAR).all() for name in columns)


def table(rows: pl.DataFrame, source: Source = Source.LASTFM) -> Contents:
    time = pl.col("time" if "time" in rows.columns else "date")
    if {"date", "time"} <= set(rows.columns):
        time = pl.when(time.str.contains(r"^\d\d?:")).then(pl.col("date") + " " + time).otherwise(time)
    # A row that names no song, such as a total, is left out whatever its time.
    stamps = rows.select(pl.when(pl.col("artist").is_not_null() & pl.col("title").is_not_null()).then(time))
    described = rows.select(name for name in ("artist", "title", "album", "spotify_id") if name in rows.columns)
    plays = described.with_columns(ended_ms=values.times(stamps.to_series()))
    if "played_ms" in rows.columns:
        source = Source.TABLE
        plays = plays.with_columns(rows.select(values.whole_numbers(pl.col("played_ms"))))
        plays = plays.with_columns(skipped=left_early(pl.lit(None, pl.Int64)))
    # Exporters list the newest first, and that order is all that tells plays of one minute apart.
    newest_first = plays["ended_ms"].drop_nulls().diff().lt(0).sum() > plays.height / 2
    return checked_plays(Contents(source, plays.reverse() if newest_first else plays))


def _frame(rows: list[tuple[str | None, ...]]) -> pl.DataFrame:
    return pl.DataFrame(rows, SCROBBLE, orient="row")


def _from_rows(source: Source, parts: list[pl.DataFrame]) -> Contents:
    return table(pl.concat([_frame([]), *parts]), source)
