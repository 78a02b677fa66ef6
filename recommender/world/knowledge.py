"""What outside services know, as replies to look-ups. Songs and artists are identified by their strict name keys."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Self

from recommender.names import artist_key, song_key
from recommender.names.keys import lowered


class Track(NamedTuple):
    """A song as a service names it."""

    key: str
    artist_key: str
    artist: str
    title: str
    popularity: float | None = None
    """From 0 to 1."""
    duration_ms: int | None = None
    ref: str = ""
    """The caller's own note, such as a service's id. It comes back in look-ups and answers."""
    explicit: bool | None = None
    """Whether it has explicit lyrics, if the service says."""

    @classmethod
    def named(
        cls,
        artist: str,
        title: str,
        popularity: float | None = None,
        duration_ms: int | None = None,
        ref: str = "",
        explicit: bool | None = None,
    ) -> Self:
        return cls(song_key(artist, title), artist_key(artist), artist, title, popularity, duration_ms, ref, explicit)

    def lookup(self, kind: "Kind", *, urgent: bool = True) -> "Lookup":
        return Lookup(kind, self.key, self.artist, self.title, ref=self.ref, urgent=urgent)

    def artist_lookup(self, kind: "Kind") -> "Lookup":
        """About the song's artist. The title tells namesakes apart."""
        return Lookup(kind, self.artist_key, self.artist, self.title, ref=self.ref)


class Artist(NamedTuple):
    key: str
    name: str
    fans: int | None = None
    ref: str = ""

    @classmethod
    def named(cls, name: str, fans: int | None = None, ref: str = "") -> Self:
        return cls(artist_key(name), name, fans, ref)

    def lookup(self, kind: "Kind", *, urgent: bool = True) -> "Lookup":
        return Lookup(kind, self.key, self.name, ref=self.ref, urgent=urgent)


class Playlist(NamedTuple):
    """A public playlist. `key` is the service's id for it."""

    key: str
    title: str
    size: int | None = None

    def lookup(self) -> "Lookup":
        return Lookup(Kind.PLAYLIST_SONGS, self.key, ref=self.key)


class Facts(NamedTuple):
    year: int | None = None
    genres: tuple[str, ...] = ()


class Kind(StrEnum):
    """What a look-up asks for. Lists are tuples, best first, and are empty when the service knows nothing."""

    TOP_SONGS = "top songs"
    """An artist's best-known `Track`s."""
    RELATED_ARTISTS = "related artists"
    """An artist's related `Artist`s."""
    ARTIST_PLAYLISTS = "artist playlists"
    """The `Playlist`s that feature an artist."""
    PLAYLIST_SEARCH = "playlist search"
    """The `Playlist`s that some text finds."""
    ARTIST_SEARCH = "artist search"
    """The `Artist`s that some text finds."""
    SONG_SEARCH = "song search"
    """The `Track`s that some text finds."""
    PLAYLIST_SONGS = "playlist songs"
    """A playlist's `Track`s."""
    SIMILAR_SONGS = "similar songs"
    """A song's similar `Track`s."""
    GENRE_SONGS = "genre songs"
    """Well-known `Track`s of a genre, or of any of several with ", " between them."""
    LISTENERS = "listeners"
    """How many people have played a song, or 0."""
    FACTS = "facts"
    """A song's `Facts`."""
    SOUND = "sound"
    """A song's audio features, as a dict by name."""


@dataclass(frozen=True, slots=True)
class Lookup:
    """One thing to ask a service. Two look-ups are equal when their kind and key are."""

    kind: Kind
    key: str
    """A song's or an artist's name key, a playlist's id, a genre, or lowered text."""
    artist: str = field(default="", compare=False)
    title: str = field(default="", compare=False)
    """The song's title, or the text or genre. It is empty when `song` is set."""
    song: int | None = field(default=None, compare=False)
    """The catalog id of the song, or of one by the artist, when it comes from the server. The caller names it."""
    ref: str = field(default="", compare=False)
    """The `ref` of the record that the subject came from."""
    urgent: bool = field(default=True, compare=False)
    """Whether it is worth making someone wait for. The others are for a cache and for background fetching."""

    @classmethod
    def of_text(cls, kind: Kind, text: str) -> Self:
        return cls(kind, lowered(text), title=text)


class World(dict[Lookup, Any]):
    """Each look-up's reply, or None where it could not be had."""

    def tracks(self, lookup: Lookup) -> tuple[Track, ...]:
        return self.get(lookup) or ()

    def artists(self, lookup: Lookup) -> tuple[Artist, ...]:
        return self.get(lookup) or ()

    def playlists(self, lookup: Lookup) -> tuple[Playlist, ...]:
        return self.get(lookup) or ()
