"""A member's history, summarised by song and by artist."""

from functools import cache

import numpy as np

from recommender.arrays import Bools, Floats, Ints, factorize, group_sums, last_occurrences
from recommender.data.catalog import Catalog
from recommender.data.history import DAY, History
from recommender.sparse import SparseVector

MAX_PROFILE_PLAYS = 20_000
FAVOURITE_ARTISTS = 30
MAX_HALF_LIVES = 10  # half-lives, after which a play no longer counts


@cache
def _fading(half_life: int) -> Floats:
    return 0.5 ** (np.arange(MAX_PROFILE_PLAYS)[::-1] / half_life)


class ListeningProfile:
    """Indexes the distinct songs and artists of up to MAX_PROFILE_PLAYS plays, so that sums over them are small."""

    def __init__(self, history: History, catalog: Catalog) -> None:
        self.history = history
        self.kept = history.kept
        self.last, self.song = last_occurrences(history.songs)
        """`last` is each song's last play, and `song` is each play's index into `rows`."""
        self.rows: Ints = history.songs.take(self.last).astype(np.intp)
        self.artists, self.artist = factorize(catalog.artist.take(self.rows))
        """`artist` is each song's index into `artists`."""
        self.first = np.empty(len(self.rows), np.intp)
        self.first[self.song[::-1]] = np.arange(len(history) - 1, -1, -1)
        self.plays = self.by_song(None)
        self._favourites: dict[int, SparseVector] = {}

    def __len__(self) -> int:
        return len(self.song)

    def by_song(self, per_play: Floats | Bools | None) -> Floats:
        return group_sums(self.song, per_play, len(self.rows))

    def by_artist(self, per_song: Floats | Bools | None) -> Floats:
        return group_sums(self.artist, per_song, len(self.artists))

    def decay(self, half_life: int) -> Floats:
        """A weight for each play that halves with every `half_life` plays since."""
        return _fading(half_life)[MAX_PROFILE_PLAYS - len(self) :]

    def favourites(self, half_life: int) -> SparseVector:
        """Each song's kept plays, weighted by `decay`."""
        if half_life not in self._favourites:
            plays = slice(-MAX_HALF_LIVES * half_life, None)
            weights = self.decay(half_life)[plays] * self.kept[plays]
            self._favourites[half_life] = SparseVector(self.rows, group_sums(self.song[plays], weights, len(self.rows)))
        return self._favourites[half_life]

    def favourite_artists(self) -> SparseVector:
        """The artists most kept lately, among those with three or more kept songs."""
        keeps = self.favourites(3000).values
        return SparseVector(self.artists, self.by_artist(keeps))[self.by_artist(keeps > 0) >= 3].top(FAVOURITE_ARTISTS)

    def favourites_at(self, at: int) -> SparseVector:
        """Each song's recent kept plays, weighted towards those at the same time of day as `at`."""
        weight = self.decay(500) * self.kept * (0.1 + time_of_day_similarity(at - self.history.ended))
        return SparseVector(self.rows, self.by_song(weight))


def time_of_day_similarity(apart: Ints) -> Floats:
    """For times `apart` seconds apart: 1 at the same time of day, falling to a half about three hours away."""
    closeness: Floats = np.exp(3 * (np.cos(apart.astype(np.float32) * np.float32(2 * np.pi / DAY)) - 1))
    return closeness
