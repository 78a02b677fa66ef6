"""A member's history summed up by song and by artist."""

from functools import cache

import numpy as np

from recommender.arrays import Bools, Floats, Ints, Scores, lasts, numbered, sums
from recommender.catalog import Catalog
from recommender.history import DAY, History

REMEMBERED_PLAYS = 20_000
FAVOURITE_ARTISTS = 30
FADED = 10  # half-lives, after which a play no longer counts


@cache
def _fading(half_life: int) -> Floats:
    return 0.5 ** (np.arange(REMEMBERED_PLAYS)[::-1] / half_life)


class Profile:
    """Numbers the distinct songs and artists of at most REMEMBERED_PLAYS plays, so that sums over them are small."""

    def __init__(self, history: History, catalog: Catalog) -> None:
        self.history = history
        self.kept = history.kept
        self.last, self.song = lasts(history.songs)
        """Each song's last play, and each play's song as a place in `rows`."""
        self.rows: Ints = history.songs.take(self.last).astype(np.intp)
        self.artists, self.artist = numbered(catalog.artist.take(self.rows))
        """`artist` is each song's place in `artists`."""
        self.first = np.empty(len(self.rows), np.intp)
        self.first[self.song[::-1]] = np.arange(len(history) - 1, -1, -1)
        self.plays = self.by_song(None)
        self._favourites: dict[int, Scores] = {}

    def __len__(self) -> int:
        return len(self.song)

    def by_song(self, per_play: Floats | Bools | None) -> Floats:
        return sums(self.song, per_play, len(self.rows))

    def by_artist(self, per_song: Floats | Bools | None) -> Floats:
        return sums(self.artist, per_song, len(self.artists))

    def fading(self, half_life: int) -> Floats:
        """A weight for each play that halves with every `half_life` plays since."""
        return _fading(half_life)[REMEMBERED_PLAYS - len(self) :]

    def favourites(self, half_life: int) -> Scores:
        """Each song's kept plays, with older ones fading."""
        if half_life not in self._favourites:
            plays = slice(-FADED * half_life, None)
            weights = self.fading(half_life)[plays] * self.kept[plays]
            self._favourites[half_life] = Scores(self.rows, sums(self.song[plays], weights, len(self.rows)))
        return self._favourites[half_life]

    def favourite_artists(self) -> Scores:
        """The most kept lately, of those artists of whom the member has kept a few songs."""
        keeps = self.favourites(3000).values
        return Scores(self.artists, self.by_artist(keeps))[self.by_artist(keeps > 0) >= 3].top(FAVOURITE_ARTISTS)

    def habits(self, at: int) -> Scores:
        """Each song's recent kept plays, with those at this time of day counting most."""
        weight = self.fading(500) * self.kept * (0.1 + same_hour(at - self.history.ended))
        return Scores(self.rows, self.by_song(weight))


def same_hour(apart: Ints) -> Floats:
    """1 for a whole number of days apart, falling to a half within three hours of that."""
    closeness: Floats = np.exp(3 * (np.cos(apart.astype(np.float32) * np.float32(2 * np.pi / DAY)) - 1))
    return closeness
