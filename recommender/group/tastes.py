"""Which songs a group might want, and each member's chance of wanting them in the coming weeks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Bools, Floats, Ints, Scores, distinct, numbered
from recommender.corpus import Corpus
from recommender.group.habits import ranks_in_runs, song_and_artist_habits
from recommender.history import History
from recommender.vectors import unit

SONGS_PER_ARTIST = 3
DEEPEST_CUT = 60  # of an artist's songs, by fame
CHART_SONGS = 3_000
TASTE_ARTISTS = 50
NO_HABIT = 0.01
SMALL_SERVER = 50  # members and playlists; fame among fewer is mostly chance


@dataclass(frozen=True, slots=True)
class Chances:
    """Candidate songs, with a column for each member in every table."""

    rows: Ints
    artist: Ints
    """Each song's line in the tables of artists."""
    of_song: Floats
    of_artist: Floats
    """The chance of wanting any song by the artist."""
    keeps_song: Bools
    keeps_artist: Bools


def has_taste(history: History) -> bool:
    """Whether any play was kept. The last one nearly always settles it."""
    return len(history) > 0 and bool(history.skipped[-1] < 1 or history.kept.any())


class Tastes:
    def __init__(self, corpus: Corpus, histories: Sequence[History]) -> None:
        import scipy.sparse as sp  # slow to import, and no other query needs it

        self._corpus, self._size = corpus, len(histories)
        self._songs, self._artists = song_and_artist_habits(corpus.catalog, histories)
        leading, vectors = self._artists.leading(TASTE_ARTISTS), corpus.vectors.artists
        cells = leading.members, leading.items.clip(max=len(vectors) - 1)
        weights = sp.csr_array((np.sqrt(leading.strengths), cells), (self._size, len(vectors)))
        self._directions = unit(weights @ vectors)

    def candidates(self, allowed: Callable[[Ints], Bools], n: int) -> Ints:
        """Up to n each of the members' own songs and of songs by their artists, and some near to those."""
        own = self._songs.support()
        favourites = self._best_of_each_artist(own.top(20 * n), allowed, n)
        common_ground = self._by_their_artists(own, allowed, n // 2)
        return distinct(favourites.top(n).rows, common_ground.top(n).rows, self._near(allowed, n // 2).rows)

    def chances(self, rows: Ints) -> Chances:
        """The odds of each chance are a product of powers. docs/groups.md has the formulas."""
        corpus = self._corpus
        artists, artist = numbered(corpus.catalog.artist[rows])
        song_habit, artist_habit = self._songs.table(rows, self._size), self._artists.table(artists, self._size)
        nearness = (corpus.vectors.of_artists(artists) @ self._directions.T).clip(0)
        crowd = max(1, (len(corpus.histories) + len(corpus.playlists)) / SMALL_SERVER)
        renown = (corpus.artist_fans(artists) / crowd + 3)[:, None]
        by_artist = 5.5 * (artist_habit + NO_HABIT) ** 1.4 * np.sqrt(nearness + 0.3) * renown**0.3

        fame = corpus.fame(rows)[:, None] / crowd
        song_strength = song_habit + NO_HABIT * (fame + 1) / (fame + 3)
        by_song = 8.5 * song_strength**1.1 * np.sqrt(artist_habit + NO_HABIT)[artist]
        return Chances(rows, artist, _chance(by_song), _chance(by_artist), song_habit > 0, artist_habit > 0)

    def _by_their_artists(self, own: Scores, allowed: Callable[[Ints], Bools], n: int) -> Scores:
        """The group's favourites, or else the best known songs, of its n leading artists, with the artist's support."""
        corpus, artists = self._corpus, self._artists.support().top(n)
        played = own.rows[artists.at(corpus.catalog.artist[own.rows]) > 0]
        rows = distinct(played, corpus.songs_by(artists, DEEPEST_CUT).rows)
        rows = self._best_of_each_artist(Scores(rows, own.at(rows) + 1e-9 * corpus.fame(rows)), allowed).rows
        return Scores(rows, artists.at(corpus.catalog.artist[rows]))

    def _near(self, allowed: Callable[[Ints], Bools], n: int) -> Scores:
        corpus = self._corpus
        rows = np.concatenate([corpus.charts, corpus.latest()])
        rows = rows[allowed(rows)][:CHART_SONGS]
        nearness = corpus.vectors.of_artists(corpus.catalog.artist[rows]) @ unit(self._directions.sum(0))
        scores = Scores(rows, (nearness.clip(0) + 0.1) * np.log(corpus.fame(rows) + 2))
        return self._best_of_each_artist(scores, allowed, n).top(n)

    def _best_of_each_artist(self, songs: Scores, allowed: Callable[[Ints], Bools], n: int = 0) -> Scores:
        """A few songs of each artist, or more where there are too few artists to make up n."""
        songs = songs[allowed(songs.rows)]
        artist = self._corpus.catalog.artist[songs.rows]
        order = np.lexsort((-songs.values, artist))
        ranks = ranks_in_runs(artist[order])
        needed = int(np.searchsorted(np.cumsum(np.bincount(ranks)), n)) + 1
        return songs[order[ranks < max(SONGS_PER_ARTIST, needed)]]


def _chance(odds: Floats) -> Floats:
    chance: Floats = odds / (1 + odds)
    return chance
