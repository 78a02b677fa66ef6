"""What a caller can ask of a query."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Method(StrEnum):
    """The ways of choosing songs. docs/methods.md describes each."""

    RANKER = "ranker"
    MOOD_WINDOW = "mood window"
    COOCCURRENCE = "co-occurrence"
    NEIGHBOURS = "neighbours"
    MARKOV = "markov"
    CLUSTERS = "clusters"
    LEAST_SKIPPED = "least skipped"
    POPULAR = "popular"


@dataclass(frozen=True, slots=True)
class MoodWeights:
    """The mood window's weights. The first three count in proportion to their sum."""

    genre: float = 0.6
    loudness: float = 0.2
    tempo: float = 0.2
    popularity: float = 0.2
    """Popularity's share of the final score; the match has the rest."""

    def __post_init__(self) -> None:
        if not all(0 <= weight <= 1 for weight in (self.genre, self.loudness, self.tempo, self.popularity)):
            raise ValueError("Each mood weight must be between 0 and 1.")
        if self.genre + self.loudness + self.tempo == 0:
            raise ValueError("At least one of the genre, loudness and tempo weights must be above 0.")


@dataclass(frozen=True, slots=True)
class Options:
    """The options of one query. The defaults give the plain ranking, with no variety rules."""

    method: Method = Method.RANKER
    audience: frozenset[int] | None = None
    """The members whose songs may be offered and who may appear in reasons. None is everyone."""
    artist_cap: int | None = None
    one_version: bool = False
    """Keep one version of a song (live, remix, remaster) in a list, and none of a song just played or given."""
    rested: frozenset[int] = frozenset()
    """Songs to leave out of the picks. They still count towards the member's taste."""
    blocked_songs: frozenset[int] = frozenset()
    blocked_artists: frozenset[str] = frozenset()
    """Blocked songs are neither picked nor counted as taste. Artists are named as in `songs`, in any case."""
    liked: frozenset[int] = frozenset()
    disliked: frozenset[int] = frozenset()
    """Likes raise, and dislikes lower, similar songs. A disliked song is never picked."""
    new_share: float | None = None
    """The share of `next_songs` that the member has never played. None leaves it to the ranking."""
    mood_weights: MoodWeights = MoodWeights()
    seed_song: int | None = None
    """Start from this song alone, in place of the last few plays. `new_share` then does not apply."""
    playing: int | None = None
    """The song that is playing now, which is not yet a play. It counts as the latest and is never picked."""
    ignored: Mapping[int, int] = field(default_factory=dict, hash=False)
    """How often each song was suggested and not played. From the second time, a song sinks further with each."""

    def __post_init__(self) -> None:
        if self.artist_cap is not None and self.artist_cap < 1:
            raise ValueError("The artist cap must be at least 1.")
        if self.new_share is not None and not 0 <= self.new_share <= 1:
            raise ValueError("The share of new songs must be between 0 and 1.")
