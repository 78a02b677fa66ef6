"""Candidates and features that need nobody to have played a song: artists, genres, sound and outside services."""

import numpy as np

from recommender.arrays import Floats, Ints, Scores, distinct, sums
from recommender.query import Query
from recommender.ranker.candidates import Features, damped
from recommender.vectors import unit

# About one standard deviation of each of the catalog's SOUND columns, in popular music.
SOUND_SPREAD = np.array([0.16, 0.22, 4.5, 0.11, 0.3, 0.25, 0.17, 0.25, 30], np.float32)
SOUND_WEIGHTS = SOUND_SPREAD**-2 / len(SOUND_SPREAD)
SEARCHED_BY_SOUND = 3000


class Likeness:
    """How songs resemble some weighted songs."""

    def __init__(self, query: Query, songs: Scores) -> None:
        self.query, self.songs = query, songs.shares()
        catalog = query.corpus.catalog
        self.artists = Scores.tally(catalog.artist.take(songs.rows), self.songs.values)
        self.related = query.corpus.related.spread(self.songs)
        genres = catalog.genres.take(songs.rows, axis=0)
        self.genres = sums(genres.ravel(), self.songs.values.repeat(genres.shape[1]), len(catalog.genre_names))
        """Each genre's share of the songs."""
        self.genres[0] = 0

    def candidates(self, n: int) -> Ints:
        """Some related songs and the genres' best known; failing those, well-known songs of a similar sound."""
        query, corpus = self.query, self.query.corpus
        genres = self.genres.nonzero()[0]
        by_genre = corpus.by_genre.spread(Scores(genres, self.genres.take(genres)).top(6), n)
        found = distinct(query.some_of(self.related, 2 * n), query.some_of(by_genre, n))
        if len(found) >= n // 2:
            return found
        known = np.concatenate([corpus.charts[:SEARCHED_BY_SOUND], corpus.latest()[-SEARCHED_BY_SOUND:]])
        by_sound = Scores(known, self._sound(known))
        return distinct(found, query.some_of(by_sound[by_sound.values > 0], n))

    def features(self, rows: Ints) -> Features:
        corpus = self.query.corpus
        catalog, vectors = corpus.catalog, corpus.vectors
        artists = catalog.artist.take(rows)
        fans, artist_fans = corpus.fans(rows), corpus.artist_fans(artists)
        genres = catalog.genres.take(rows, axis=0).T.copy()  # sums across short rows are slow
        genre_shares = self.genres.take(genres)
        return {
            "similar.related": damped(self.related.at(rows), 0.02),
            "similar.genre": genre_shares.max(0),
            "similar.genres": genre_shares.sum(0) / ((genres > 0).sum(0) + 0.5),
            "similar.sound": self._sound(rows),
            "together.artist": vectors.of_artists(artists)
            @ unit(self.artists.values.astype("f4") @ vectors.of_artists(self.artists.rows)),
            "popular.fans": damped(fans, 1),
            "popular.catalog": np.fmax(catalog.popularity.take(rows), -0.3),
            "artist_fans": damped(artist_fans, 1),
            "share_of_artist": np.log((fans + 0.3) / (artist_fans + 1)),
        }

    def _sound(self, rows: Ints) -> Floats:
        """Above 0 for songs nearer than usual to the mean sound; 0 where either is unknown."""
        sound = self.query.corpus.catalog.sound
        own = sound.take(self.songs.rows, axis=0)
        described = np.isfinite(own @ SOUND_WEIGHTS).nonzero()[0]
        if not len(described):
            return np.zeros(len(rows))
        weights = self.songs.values.take(described)
        centre = (weights @ own.take(described, axis=0) / weights.sum()).astype(np.float32)
        distance = np.sqrt((sound.take(rows, axis=0) - centre) ** 2 @ SOUND_WEIGHTS)
        return np.where(np.isnan(distance), 0, 1 - np.minimum(distance, 2))
