"""The feature matrix, and the features that every task uses."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints
from recommender.data.embeddings import l2_normalize
from recommender.retrieval.content import ContentSimilarity

FeatureColumns = dict[str, NDArray[Any] | float]


class FeatureMatrix:
    """A row of named features for each candidate song.

    A feature named "kind.detail", where kind is a value of `Why`, counts as evidence of that kind in reasons.
    A column is an array, or one number for all candidates. A short array is padded with zeros.
    The columns are computed on first use, since training drops the examples that have no relevant candidate.
    """

    def __init__(self, rows: Ints, columns: Callable[[], FeatureColumns]) -> None:
        self.rows, self._compute = rows, columns

    @cached_property
    def _columns(self) -> FeatureColumns:
        return self._compute()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._columns)

    @cached_property
    def values(self) -> Floats:
        matrix = np.zeros((len(self._columns), len(self.rows)), np.float32)
        for column, values in enumerate(self._columns.values()):
            matrix[column, : len(values) if isinstance(values, np.ndarray) else None] = values
        return matrix.T


def log_scaled(values: Floats | Ints, scale: float) -> Floats:
    """log(1 + values / scale): 0 stays 0, and values well under `scale` count for little."""
    scaled: Floats = np.log1p(values / scale, dtype=np.float32)
    return scaled


def content_features(content: ContentSimilarity, rows: Ints) -> FeatureColumns:
    """The candidates' popularity, and their similarity to the reference songs of `content`."""
    corpus = content.query.corpus
    catalog, embeddings = corpus.catalog, corpus.embeddings
    artists = catalog.artist.take(rows)
    fans, artist_fans = corpus.fans(rows), corpus.artist_fans(artists)
    genres = catalog.genres.take(rows, axis=0).T
    genre_shares = content.genres.take(genres)
    mean_artist = l2_normalize(content.artists.values.astype("f4") @ embeddings.of_artists(content.artists.rows))
    return {
        "similar.related": log_scaled(content.related.at(rows), 0.02),
        "similar.genre": genre_shares.max(0),
        "similar.genres": genre_shares.sum(0) / ((genres > 0).sum(0) + 0.5),
        "similar.sound": content.by_sound(rows),
        "together.artist": embeddings.of_artists(artists) @ mean_artist,
        "popular.fans": log_scaled(fans, 1),
        "popular.catalog": np.fmax(catalog.popularity.take(rows), -0.3),
        "artist_fans": log_scaled(artist_fans, 1),
        "share_of_artist": np.log((fans + 0.3) / (artist_fans + 1)),
    }
