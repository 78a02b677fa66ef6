"""Candidates and features that need nobody to have played a song: artists, genres, sound and outside services."""

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import Floats, Ints, Scores, distinct, picked, places
from recommender.query import Query
from recommender.ranker.candidates import damped
from recommender.vectors import unit

# About one standard deviation of each of the catalog's SOUND columns, in popular music.
SOUND_SPREAD = np.array([0.16, 0.22, 4.5, 0.11, 0.3, 0.25, 0.17, 0.25, 30], np.float32)
SEARCHED_BY_SOUND = 3000


class Likeness:
    """How songs resemble some weighted songs."""

    def __init__(self, query: Query, songs: Scores) -> None:
        self.query, self.songs = query, songs.shares()
        catalog = query.corpus.catalog
        self.artists = Scores.tally(catalog.artist[songs.rows], self.songs.values)
        self.related = query.corpus.related.spread(self.songs)
        genres = catalog.genres[songs.rows]
        self.genres = Scores.tally(genres[genres > 0], np.repeat(self.songs.values, (genres > 0).sum(1)))

    def candidates(self, n: int) -> Ints:
        """Some related songs and the genres' best known; failing those, well-known songs of a similar sound."""
        query, corpus = self.query, self.query.corpus
        by_genre = corpus.by_genre.spread(self.genres.top(6), n)
        found = distinct(query.some_of(self.related, 2 * n), query.some_of(by_genre, n))
        if len(found) >= n // 2:
            return found
        known = np.concatenate([corpus.charts[:SEARCHED_BY_SOUND], corpus.latest()[-SEARCHED_BY_SOUND:]])
        by_sound = Scores(known, self._sound(known))
        return distinct(found, query.some_of(by_sound[by_sound.values > 0], n))

    def features(self, rows: Ints) -> dict[str, ArrayLike]:
        corpus = self.query.corpus
        catalog, vectors = corpus.catalog, corpus.vectors
        artists = catalog.artist.take(rows)
        fans, artist_fans = corpus.fans(rows), corpus.artist_fans(artists)
        genres = catalog.genres.take(rows, axis=0).T
        genre_shares = picked(self.genres.values, places(genres.ravel(), self.genres.rows)).reshape(genres.shape)
        return {
            "similar.related": damped(self.related.at(rows), 0.02),
            "similar.genre": genre_shares.max(0),
            "similar.genres": genre_shares.sum(0) / ((genres > 0).sum(0) + 0.5),
            "similar.sound": self._sound(rows),
            "together.artist": vectors.of_artists(artists)
            @ unit(self.artists.values.astype("f4") @ vectors.of_artists(self.artists.rows)),
            "popular.fans": np.log1p(fans),
            "popular.catalog": np.fmax(catalog.popularity.take(rows), -0.3),
            "artist_fans": np.log1p(artist_fans),
            "share_of_artist": np.log((fans + 0.3) / (artist_fans + 1)),
        }

    def _sound(self, rows: Ints) -> Floats:
        """Above 0 for songs nearer than usual to the mean sound; 0 where either is unknown."""
        sound = self.query.corpus.catalog.sound
        own = sound[self.songs.rows]
        described = np.isfinite(own.sum(1))
        if not described.any():
            return np.zeros(len(rows))
        centre = (self.songs[described].shares().values @ own[described]).astype(np.float32)
        distance = np.sqrt((sound.take(rows, axis=0) - centre) ** 2 @ (SOUND_SPREAD**-2 / len(centre)))
        return np.where(np.isnan(distance), 0, 1 - np.minimum(distance, 2))
