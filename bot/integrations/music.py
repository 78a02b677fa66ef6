"""What the services say about music, in one shape for all of them."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, NamedTuple

from msgspec import Meta

from bot.clock import DAY_MS
from bot.errors import UserError

Name = Annotated[str, Meta(max_length=1000, pattern=r"^[^\x00]*\Z")]
Mbid = Annotated[str, Meta(pattern=r"^[0-9a-f-]{36}\Z")]
Seconds = Annotated[int, Meta(ge=0, le=2**32)]

LONGEST_SONG_MS = DAY_MS


class NamedSong(NamedTuple):
    artist: str  # several are joined by "; "
    title: str
    album: str | None = None
    spotify_id: str | None = None
    duration_ms: int | None = None

    @property
    def named(self) -> bool:
        return bool(self.artist.strip() and self.title.strip())


class ListedSong(NamedTuple):
    """A song as a service lists it. Deezer and ListenBrainz each fill in their own ids."""

    artist: str
    title: str
    album: str | None = None
    duration_ms: int | None = None
    popularity: float | None = None  # from 0 to 1
    cover: str | None = None  # a picture's address
    deezer_artist: int | None = None
    deezer_album: int | None = None
    recording: str | None = None  # its MusicBrainz id
    explicit: bool | None = None


class ListedArtist(NamedTuple):
    name: str
    fans: int | None = None
    deezer_id: int | None = None


class ListedAlbum(NamedTuple):
    title: str
    released: date | None
    kind: str | None  # "album", "ep", "single" or "compile"
    cover: str | None
    genres: tuple[str, ...] = ()


class ListedPlaylist(NamedTuple):
    deezer_id: int
    title: str
    size: int | None


class Recording(NamedTuple):
    """The MusicBrainz ids of a song and of its first artist."""

    mbid: str
    artist_mbid: str | None


class RecordingFacts(NamedTuple):
    artist: str | None = None
    title: str | None = None
    duration_ms: int | None = None
    year: int | None = None
    genres: tuple[str, ...] = ()
    album: str | None = None
    cover_release: str | None = None  # the MusicBrainz release whose cover the Cover Art Archive has


class Scrobble(NamedTuple):
    at: int  # seconds since 1970; usually when the song started
    track: NamedSong


class Cursor(NamedTuple):
    """Where to go on reading a history, which is read from new to old."""

    before: int
    page: int = 1


@dataclass(frozen=True)
class ScrobblePage:
    listens: list[Scrobble]
    next: Cursor | None


class UnreadableAccount(UserError):
    """The service works, but this account does not exist or is private."""


def length_ms(value: object, unit_ms: int = 1) -> int | None:
    if isinstance(value, int | float) and 0 < value * unit_ms < LONGEST_SONG_MS:
        return int(value * unit_ms)
    return None
