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
        """Up to n each of the members' own songs, of songs by their artists, and of well-known songs near to those."""
        corpus = self._corpus
        own = self._songs.support()
        artists = self._artists.support().top(n // 2)
        by_them = distinct(own.rows[artists.at(corpus.catalog.artist[own.rows]) > 0], self._hits(artists))
        by_them = self._best_of_each_artist(Scores(by_them, own.at(by_them) + 1e-9 * corpus.fame(by_them)), allowed)
        known = np.concatenate([corpus.charts, corpus.latest()])
        known = known[allowed(known)][:CHART_SONGS]
        nearness = corpus.vectors.of_artists(corpus.catalog.artist[known]) @ unit(self._directions.sum(0))
        near = Scores(known, (nearness.clip(0) + 0.1) * np.log(corpus.fame(known) + 2))
        return distinct(
            self._best_of_each_artist(own.top(20 * n), allowed).top(n).rows,
            Scores(by_them.rows, artists.at(corpus.catalog.artist[by_them.rows])).top(n).rows,
            self._best_of_each_artist(near, allowed).top(n // 3).rows,
        )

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

    def _hits(self, artists: Scores) -> Ints:
        return self._corpus.songs_by(artists, DEEPEST_CUT).rows

    def _best_of_each_artist(self, songs: Scores, allowed: Callable[[Ints], Bools]) -> Scores:
        songs = songs[allowed(songs.rows)]
        artist = self._corpus.catalog.artist[songs.rows]
        order = np.lexsort((-songs.values, artist))
        return songs[order[ranks_in_runs(artist[order]) < SONGS_PER_ARTIST]]


def _chance(odds: Floats) -> Floats:
    chance: Floats = odds / (1 + odds)
    return chance
