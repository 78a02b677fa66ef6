"""Content-based candidates, which need no plays of a song: its artist, genres, sound and related songs."""

import numpy as np

from recommender.arrays import Floats, Ints, distinct, group_sums
from recommender.query import Query
from recommender.sparse import SparseVector

# About one standard deviation of each of the catalog's SOUND columns, in popular music.
SOUND_SPREAD = np.array([0.16, 0.22, 4.5, 0.11, 0.3, 0.25, 0.17, 0.25, 30], np.float32)
SOUND_WEIGHTS = SOUND_SPREAD**-2 / len(SOUND_SPREAD)
SEARCHED_BY_SOUND = 3000


class ContentSimilarity:
    """The similarity of catalog songs to some weighted reference songs."""

    def __init__(self, query: Query, songs: SparseVector) -> None:
        self.query, self.songs = query, songs.normalized()
        catalog = query.corpus.catalog
        self.artists = SparseVector.accumulate(catalog.artist.take(songs.rows), self.songs.values)
        self.related = query.corpus.related.weighted_sum(self.songs)
        genres = catalog.genres.take(songs.rows, axis=0)
        self.genres = group_sums(genres.ravel(), self.songs.values.repeat(genres.shape[1]), len(catalog.genre_names))
        """Each genre's share of the songs."""
        self.genres[0] = 0

    def candidates(self, n: int) -> Ints:
        """Related songs and the main genres' most popular; if those are too few, popular songs that sound similar."""
        query, corpus = self.query, self.query.corpus
        genres = self.genres.nonzero()[0]
        by_genre = corpus.by_genre.weighted_sum(SparseVector(genres, self.genres.take(genres)).top(6), n)
        found = distinct(query.best_rows(self.related, 2 * n), query.best_rows(by_genre, n))
        if len(found) >= n // 2:
            return found
        known = np.concatenate(
            [corpus.by_popularity[:SEARCHED_BY_SOUND], corpus.added_since_fit()[-SEARCHED_BY_SOUND:]]
        )
        similar = SparseVector(known, self.by_sound(known))
        return distinct(found, query.best_rows(similar[similar.values > 0], n))

    def by_sound(self, rows: Ints) -> Floats:
        """From -1 to 1, how near each song is to the reference songs' mean sound. It is 0 where either is unknown."""
        sound = self.query.corpus.catalog.sound
        own = sound.take(self.songs.rows, axis=0)
        described = np.isfinite(own @ SOUND_WEIGHTS).nonzero()[0]
        if not len(described):
            return np.zeros(len(rows))
        weights = self.songs.values.take(described)
        centre = (weights @ own.take(described, axis=0) / weights.sum()).astype(np.float32)
        distance = np.sqrt((sound.take(rows, axis=0) - centre) ** 2 @ SOUND_WEIGHTS)
        return np.where(np.isnan(distance), 0, 1 - np.minimum(distance, 2))
