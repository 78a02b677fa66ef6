"""An alias: one way in which one origin described a song. Whoever owns the origin owns its words."""

from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct

from bot.catalog import names


class Trust(IntEnum):
    """How much an alias counts. The higher one names a song."""

    SERVICE = 0  # from an outside service: it never decides which song a play is
    FILE = 1
    SPOTIFY = 2  # from a status or Spotify's own history, where a track id belongs to the name beside it
    CORRECTION = 3  # the name that the operator chose


class Alias(Struct, gc=False):
    id: int
    origin: int
    member: int | None  # None for the operator's, and for those of services that everyone may see
    trust: int
    song: int
    artist: str
    title: str
    album: str  # empty when unknown
    spotify_id: str | None
    duration_ms: int | None
    track_number: int | None = None
    credit: str | None = None  # its artists, where `artist` does not list them
    is_split: bool = False  # the credit was cut out of a joined name
    key: int = 0  # of the first artist and the title
    stem: int | None = None  # the same for the name's first part, if the name may join several artists
    album_key: int | None = None

    @property
    def artists(self) -> tuple[str, ...]:
        return names.listed(self.credit or self.artist)

    @property
    def is_various(self) -> bool:
        return names.is_various(self.credit or self.artist)

    @property
    def wording(self) -> tuple[str, str, str, str | None]:
        return self.artist, self.title, self.album, self.spotify_id

    def set_keys(self, title_key: str) -> None:
        first = self.artists[0]
        self.key, self.stem = names.song_key(first, title_key), names.stem(first, title_key)


def best_credit(aliases: Sequence[Alias]) -> str:
    """The fullest credit among one owner's aliases of a song, under any first artist that the operator chose."""
    if len({one.credit or one.artist for one in aliases}) > 1:
        if chosen := [one for one in aliases if one.trust == Trust.CORRECTION]:
            first = names.artist_key(chosen[0].artists[0])
            aliases = [one for one in aliases if names.artist_key(one.artists[0]) == first]
        aliases = [max(aliases, key=_fullness)]
    return aliases[0].credit or aliases[0].artist


def _fullness(alias: Alias) -> tuple[int, ...]:
    listed = 1 if alias.is_split else len(alias.artists)
    return not alias.is_various, alias.trust > Trust.SERVICE, listed, len(alias.artists), alias.trust, -alias.id
