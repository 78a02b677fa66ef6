"""A group's candidate songs, and each member's probability of wanting them in the coming weeks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recommender.arrays import Bools, Floats, Ints, distinct, factorize
from recommender.data.corpus import Corpus
from recommender.data.embeddings import l2_normalize
from recommender.data.history import History
from recommender.group.affinities import ranks_in_runs, song_and_artist_affinities
from recommender.sparse import SparseVector

SONGS_PER_ARTIST = 3
CANDIDATES_PER_ARTIST = 60  # the most popular songs of each artist
POPULAR_SONGS = 3_000
TASTE_ARTISTS = 50
BASE_AFFINITY = 0.01
SMALL_SERVER = 50  # members and playlists; on a larger server, popularity is scaled down to this size


@dataclass(frozen=True, slots=True)
class Probabilities:
    """Candidate songs, with a column for each member in every table."""

    rows: Ints
    artist: Ints
    """Each song's row in the artist tables."""
    of_song: Floats
    of_artist: Floats
    """The probability of wanting any song by the artist."""
    keeps_song: Bools
    keeps_artist: Bools


def has_taste(history: History) -> bool:
    """Whether any play was kept."""
    return bool(history.kept.any())


class GroupPreferences:
    def __init__(self, corpus: Corpus, histories: Sequence[History]) -> None:
        self._corpus, self._size = corpus, len(histories)
        self._songs, self._artists = song_and_artist_affinities(corpus.catalog, histories)
        leading = self._artists.strongest(TASTE_ARTISTS)
        weights, edges = np.sqrt(leading.strengths), leading.members.searchsorted(np.arange(self._size + 1))
        sums = [weights[a:b] @ corpus.embeddings.of_artists(leading.items[a:b]) for a, b in pairwise(edges.tolist())]
        self._directions = l2_normalize(np.array(sums))

    def candidates(self, allowed: Callable[[Ints], Bools], n: int) -> Ints:
        """Up to n of the members' own songs, up to n songs by their artists, and popular songs by similar artists."""
        own = self._songs.rank_scores()
        favourites = self._best_of_each_artist(own.top(20 * n), allowed, n)
        common_ground = self._by_their_artists(own, allowed, n // 2)
        return distinct(favourites.top(n).rows, common_ground.top(n).rows, self._near(allowed, n // 2).rows)

    def probabilities(self, rows: Ints) -> Probabilities:
        """Each probability's odds are a product of powers. docs/methods.md has the formulas."""
        corpus = self._corpus
        artists, artist = factorize(corpus.catalog.artist[rows])
        song_affinity, artist_affinity = self._songs.table(rows, self._size), self._artists.table(artists, self._size)
        cosine = (corpus.embeddings.of_artists(artists) @ self._directions.T).clip(0)
        server_scale = max(1, (len(corpus.histories) + len(corpus.playlists)) / SMALL_SERVER)
        artist_popularity = (corpus.artist_fans(artists) / server_scale + 3)[:, None]
        by_artist = 5.5 * (artist_affinity + BASE_AFFINITY) ** 1.4 * np.sqrt(cosine + 0.3) * artist_popularity**0.3

        popularity_score = corpus.popularity_score(rows)[:, None] / server_scale
        song_strength = song_affinity + BASE_AFFINITY * (popularity_score + 1) / (popularity_score + 3)
        by_song = 8.5 * song_strength**1.1 * np.sqrt(artist_affinity + BASE_AFFINITY)[artist]
        return Probabilities(
            rows, artist, _probability(by_song), _probability(by_artist), song_affinity > 0, artist_affinity > 0
        )

    def _by_their_artists(self, own: SparseVector, allowed: Callable[[Ints], Bools], n: int) -> SparseVector:
        """The group's favourite or else most popular songs by its top n artists, each with its artist's score."""
        corpus, artists = self._corpus, self._artists.rank_scores().top(n)
        played = own.rows[artists.at(corpus.catalog.artist[own.rows]) > 0]
        rows = distinct(played, corpus.songs_by(artists, CANDIDATES_PER_ARTIST).rows)
        rows = self._best_of_each_artist(
            SparseVector(rows, own.at(rows) + 1e-9 * corpus.popularity_score(rows)), allowed
        ).rows
        return SparseVector(rows, artists.at(corpus.catalog.artist[rows]))

    def _near(self, allowed: Callable[[Ints], Bools], n: int) -> SparseVector:
        """Popular songs whose artists' embeddings are near the group's mean."""
        corpus = self._corpus
        rows = np.concatenate([corpus.by_popularity, corpus.added_since_fit()])
        rows = rows[allowed(rows)][:POPULAR_SONGS]
        cosine = corpus.embeddings.of_artists(corpus.catalog.artist[rows]) @ l2_normalize(self._directions.sum(0))
        scores = SparseVector(rows, (cosine.clip(0) + 0.1) * np.log(corpus.popularity_score(rows) + 2))
        return self._best_of_each_artist(scores, allowed, n).top(n)

    def _best_of_each_artist(self, songs: SparseVector, allowed: Callable[[Ints], Bools], n: int = 0) -> SparseVector:
        """A few songs of each artist, or more where there are too few artists to make up n."""
        songs = songs[allowed(songs.rows)]
        artist = self._corpus.catalog.artist[songs.rows]
        order = np.lexsort((-songs.values, artist))
        ranks = ranks_in_runs(artist[order])
        needed = int(np.searchsorted(np.cumsum(np.bincount(ranks)), n)) + 1
        return songs[order[ranks < max(SONGS_PER_ARTIST, needed)]]


def _probability(odds: Floats) -> Floats:
    probability: Floats = odds / (1 + odds)
    return probability
