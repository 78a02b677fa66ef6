"""What the services say about music, in one shape for all of them."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from msgspec import Meta

from bot.clock import DAY_MS
from bot.errors import UserError

Name = Annotated[str, Meta(max_length=1000, pattern=r"^[^\x00]*\Z")]
Mbid = Annotated[str, Meta(pattern=r"^[0-9a-f-]{36}\Z")]
Seconds = Annotated[int, Meta(ge=0, le=2**32)]

LONGEST_SONG_MS = DAY_MS


class Track(NamedTuple):
    artist: str
    title: str
    album: str | None = None
    spotify_id: str | None = None
    duration_ms: int | None = None

    @property
    def named(self) -> bool:
        return bool(self.artist.strip() and self.title.strip())


class Scrobble(NamedTuple):
    at: int  # seconds since 1970; usually when the song started
    track: Track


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
