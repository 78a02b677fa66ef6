"""Histories that give a song and a time: Last.fm's exporters, ListenBrainz, Maloja, Pano and home-made tables."""

from dataclasses import replace

import msgspec
import polars as pl

from bot.clock import MINUTE_MS
from bot.history.files import documents, values
from bot.history.files.contents import Contents, checked_plays, for_distinct, left_early, preceding
from bot.history.files.documents import Document, Whole
from bot.history.sources import Source

SOURCES = (Source.LASTFM, Source.LISTENBRAINZ, Source.MALOJA, Source.PANO, Source.ROCKBOX, Source.YOUTUBE_MUSIC)
LENGTH_OR_YEAR = r"^(?:\d\d?(?::\d\d){1,2}|\d{1,4})$"
SCROBBLE = dict.fromkeys(["time", "artist", "title", "album"], pl.String)
# A song is scrobbled once it has played for half its length or four minutes, and only if it is over 30 s long.
SOONEST_AGAIN_MS = (15_000, 4 * MINUTE_MS)


class Details(msgspec.Struct, gc=False):
    """Players may put anything here."""

    spotify_id: object = None
    artist_names: object = None
    duration: object = None
    duration_ms: object = None


class TrackMetadata(msgspec.Struct, gc=False):
    artist_name: str | None = None
    track_name: str | None = None
    release_name: str | None = None
    additional_info: Details | None = None


class ExportedListen(msgspec.Struct, gc=False):
    listened_at: Whole | str | None
    track_metadata: TrackMetadata

    @property
    def row(self) -> tuple[object, ...]:
        track, details = self.track_metadata, self.track_metadata.additional_info or Details()
        length = details.duration * 1000 if isinstance(details.duration, int | float) else details.duration_ms
        artist = _joined(details.artist_names) or track.artist_name
        length = length if isinstance(length, int | float) and 0 < length < 2**31 else None
        return _text(self.listened_at), artist, track.track_name, track.release_name, str(details.spotify_id), length


class Named(msgspec.Struct, gc=False):
    text: str | None = msgspec.field(name="#text", default=None)
    name: str | None = None
    uts: str | int | None = None


class LastfmTrack(msgspec.Struct, gc=False):
    name: str | None
    artist: Named
    album: Named = msgspec.field(default_factory=Named)
    date: Named = msgspec.field(default_factory=Named)  # the song now playing has none

    @property
    def row(self) -> tuple[object, ...]:
        return _text(self.date.uts), self.artist.text or self.artist.name, self.name, self.album.text


class LastfmPage(msgspec.Struct):
    track: msgspec.Raw = msgspec.Raw(b"[]")
    recenttracks: "LastfmPage | None" = None


class MalojaAlbum(msgspec.Struct, gc=False):
    albumtitle: str | None = None
    name: str | None = None  # before version 3.2


class MalojaTrack(msgspec.Struct, gc=False):
    artists: list[str]
    title: str | None = None
    album: MalojaAlbum | str | None = None
    length: Whole | None = None


class MalojaScrobble(msgspec.Struct, gc=False):
    time: Whole | str | None
    track: MalojaTrack

    @property
    def row(self) -> tuple[object, ...]:
        track, album = self.track, self.track.album
        name = album.albumtitle or album.name if isinstance(album, MalojaAlbum) else album
        return _text(self.time), _joined(track.artists), track.title, name, track.length and track.length * 1000


class Maloja(msgspec.Struct):
    scrobbles: list[msgspec.Raw]


class PanoEvent(msgspec.Struct, rename="camel", gc=False):
    time_ms: Whole | str | None
    artist: str | None = None
    track: str | None = None
    album: str | None = None
    duration_ms: Whole | None = None
    event: str | None = None

    @property
    def row(self) -> tuple[object, ...]:
        return _text(self.time_ms), self.artist, self.track, self.album, self.duration_ms, self.event


def listenbrainz(document: Document) -> Contents:
    """A listen's length may be that of a video, so it is only used to tell repeats."""
    schema = {**SCROBBLE, "spotify_id": pl.String, "length_ms": pl.Int64}
    return _plays(documents.records(Source.LISTENBRAINZ, document.entries(), ExportedListen, schema))


def lastfm_pages(document: Document) -> Contents:
    tracks: list[documents.Entry] = []
    for entry in document.entries():
        page = Document(bytes(entry)).whole(LastfmPage)
        tracks += Document(bytes((page.recenttracks or page).track)).entries()  # a list, or a lone track
    return _plays(documents.records(Source.LASTFM, tracks, LastfmTrack, SCROBBLE))


def maloja(document: Document) -> Contents:
    schema = {**SCROBBLE, "duration_ms": pl.Int64}
    return _plays(documents.records(Source.MALOJA, document.whole(Maloja).scrobbles, MalojaScrobble, schema))


def pano(document: Document) -> Contents:
    schema = {**SCROBBLE, "duration_ms": pl.Int64, "event": pl.String}
    return _plays(_only_scrobbles(documents.records(Source.PANO, document.entries(), PanoEvent, schema)))


def is_history(rows: pl.DataFrame) -> bool:
    """A playlist may have a Time column too, for lengths, or a Date for years. A catalog's Date is a release's."""
    columns = ["time"] if "tempo" in rows.columns else ["time", "date"]
    return any(name in rows.columns and not rows[name].str.contains(LENGTH_OR_YEAR).all() for name in columns)


def table(contents: Contents) -> Contents:
    rows, kept = contents.rows, [*SCROBBLE, "spotify_id"]
    contents = replace(contents, source=Source.LASTFM, guessed=True).with_columns(time=values.time_cells(rows))
    if "event" in rows.columns and rows["event"].str.contains("(?i)^(?:scrobble|love|unlove)$").any():
        contents = _only_scrobbles(replace(contents, source=Source.PANO)).with_defaults(duration_ms=pl.String)
        return _plays(contents.with_columns(values.whole_numbers(pl.col("duration_ms"))).select(*kept, "duration_ms"))
    if "seconds" in rows.columns and "played_ms" not in rows.columns:
        contents = contents.with_columns(played_ms=(values.numbers(pl.col("seconds")) * 1000).round().cast(pl.String))
    if "played_ms" in contents.rows.columns:
        contents = contents.select(*kept, "played_ms").with_columns(values.whole_numbers(pl.col("played_ms")))
        return _plays(replace(contents, source=Source.TABLE).with_columns(skipped=left_early(pl.lit(None, pl.Int64))))
    if "skipped" in rows.columns:
        contents = contents.with_columns(skipped=pl.when(values.flags(pl.col("skipped"))).then(True))
    return _plays(contents.select(*kept, "skipped"))


def finish(contents: Contents) -> Contents:
    """Takes all the files together, and keeps one of the scrobbles of a song that cannot be of separate plays.

    Two scrobblers may have sent each play, or a zip may hold two exports of one account, one of them to the minute.
    """
    rows = contents.with_defaults(length_ms=pl.Int64, to_minute=pl.Boolean).rows.sort("ended_ms", maintain_order=True)
    # Scrobblers join a credit in different ways, so only its first word is compared.
    artist, title = (pl.col(name).str.normalize("NFKC").str.to_lowercase() for name in ("artist", "title"))
    song = pl.struct(artist.str.extract(r"^(?:the )?(\w*)"), title, "skipped").hash().alias("song")
    rows = rows.hstack(for_distinct(rows.select("artist", "title", "skipped"), song))
    length = pl.coalesce("duration_ms", "length_ms").min().over("song")
    soonest = (length.fill_null(0) // 2).clip(*SOONEST_AGAIN_MS)
    last = preceding(rows.select("song", "ended_ms", "to_minute"), "song")
    since_last = pl.col("ended_ms") - last["ended_ms"]
    too_soon = since_last < pl.when("skipped").then(1).otherwise(soonest)
    rounded = ~pl.col("to_minute") & last["to_minute"]
    repeat = too_soon | (rounded & (since_last < MINUTE_MS))
    return contents.without_repeats(rows.filter(~repeat.fill_null(False)).drop("song", "length_ms", "to_minute"))


def _only_scrobbles(contents: Contents) -> Contents:
    """Pano Scrobbler also logs each love and unlove."""
    return contents.leave_out("not a play", pl.col("event").str.contains("(?i)love"))


def _plays(contents: Contents) -> Contents:
    # A row that names no song, such as a total, is left out whatever its time.
    named = pl.col("artist").is_not_null() & pl.col("title").is_not_null()
    plays = values.timed(contents.with_columns(time=pl.when(named).then("time")))
    plays = plays.with_columns(to_minute=(pl.col("ended_ms") % MINUTE_MS == 0).all())
    # Exporters list the newest first, and that order is all that tells plays of one minute apart.
    newest_first = plays.rows["ended_ms"].drop_nulls().diff().lt(0).sum() > plays.rows.height / 2
    return checked_plays(replace(plays, rows=plays.rows.reverse()) if newest_first else plays)


def _text(time: float | str | None) -> str | None:
    return None if time is None else str(time).removesuffix(".0")


def _joined(artists: object) -> str | None:
    if isinstance(artists, list) and all(isinstance(one, str) for one in artists):
        return "; ".join(filter(str.strip, artists))
    return None
