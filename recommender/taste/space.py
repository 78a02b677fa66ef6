"""Points for songs, close together when the songs are the same kind of music."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from recommender.arrays import Bools, Floats, Ints
from recommender.data.catalog import SOUND
from recommender.data.corpus import Corpus
from recommender.data.embeddings import l2_normalize
from recommender.names import artist_key
from recommender.taste.artists import real_artists
from recommender.taste.genres import GenreTable
from recommender.taste.traits import FeatureStats

Basis = Literal["genre", "sound", "listening"]
RelatedArtists = Mapping[str, Sequence[str]]
"""The keys of each artist's related artists, by the artist's key."""

DIMENSIONS = 24
CLUSTERED_SOUND = [place for place, name in enumerate(SOUND) if name != "energy"]  # energy tracks loudness
FEWEST_ARTISTS = 12  # with this many, an artist's songs share one point and so one cluster
# The weights of genres, related artists, sound, listening and the artist's identity.
WEIGHTS: dict[Basis, tuple[float, ...]] = {
    "genre": (1, 0.5, 0.3, 0.35, 0.1),
    "sound": (0.5, 0.3, 1.5, 0.2, 0.1),
    "listening": (0.7, 0.7, 0.3, 1, 0.25),
}
LISTENING = 3  # its place among those weights
OWN_CIRCLE = 3  # an artist's weight in their own circle, beside 1 for each related artist
BORROWED = 0.7  # the weight of related artists' genres, beside 1 for an artist's own


class TasteSpace:
    """A point for each of some songs. The first `own` of them decide the basis and the axes."""

    def __init__(self, corpus: Corpus, rows: Ints, related: RelatedArtists, own: int | None = None) -> None:
        catalog = corpus.catalog
        self.genres = GenreTable(catalog, rows)
        sound = FeatureStats(catalog, rows).deviations[:, CLUSTERED_SOUND]
        heard: Bools = (~np.isnan(sound)).sum(1) >= len(CLUSTERED_SOUND) / 2
        self.basis: Basis = (
            "genre" if self.genres.known[:own].mean() >= 0.5 else "sound" if heard[:own].mean() >= 0.6 else "listening"
        )
        artists = real_artists(catalog, rows)
        self.by_artist = self.basis != "sound" and len(np.unique(artists[:own])) >= FEWEST_ARTISTS
        keys = np.where(self.by_artist & (artists > 0), artists, -1 - np.arange(len(rows)))
        first, group = np.unique(keys, return_index=True, return_inverse=True)[1:]
        first, self.group = np.unique(first[group], return_inverse=True)
        """The songs of one group share a point. Groups are in the songs' order, which no refit changes."""

        names = [catalog.artist_names[artists[song]] or catalog.keys[rows[song]] for song in first.tolist()]
        ties = _ties(names, related)
        genres = l2_normalize(self._sums(_genre_vectors(self.genres)))
        others = ties - np.diag(ties.diagonal())
        self._parts = (
            l2_normalize(genres + BORROWED * others @ genres / others.sum(1, keepdims=True).clip(0.5)),
            l2_normalize(ties),
            self._sums(np.nan_to_num(sound).clip(-3, 3)) / self._sums(heard[:, None]).clip(1) / 3,
            l2_normalize(self._sums(corpus.embeddings.of(rows))),
            _identities(names),
        )
        self._own_songs = np.bincount(self.group[:own], minlength=len(first))
        self.described: Bools = np.linalg.norm(self._parts[0], axis=1)[self.group] > 0
        """Which songs have genres, their artist's own or borrowed."""

    @cached_property
    def points(self) -> Floats:
        return self._combined(WEIGHTS[self.basis])

    @cached_property
    def genre_points(self) -> Floats:
        """The points without listening, which changes with every fit of the model."""
        return self._combined([0 if part == LISTENING else weight for part, weight in enumerate(WEIGHTS["genre"])])

    @property
    def listening(self) -> Floats:
        """Unit vectors, close together for songs that are played together."""
        return self._parts[LISTENING][self.group]

    def _combined(self, weights: Sequence[float]) -> Floats:
        points = np.hstack([part * weight for part, weight in zip(self._parts, weights, strict=True)])
        if self.basis != "sound":
            points = l2_normalize(points)
        points = _reduced(points, self._own_songs)
        return (points if self.basis == "sound" else l2_normalize(points))[self.group]

    def _sums(self, values: Floats | Bools) -> Floats:
        """The sum of the songs' rows in each group."""
        order = np.argsort(self.group, kind="stable")
        return np.add.reduceat(values[order].astype(np.float32), np.unique(self.group[order], return_index=True)[1])


def _genre_vectors(genres: GenreTable) -> Floats:
    """Unit vectors, in which a genre that few of the songs have counts for more."""
    rarity = np.log(2 + len(genres.has) / (genres.has.sum(0) + 0.05 * len(genres.has)))
    return l2_normalize(np.sqrt(genres.votes, dtype=np.float32) * rarity.astype(np.float32))


def _ties(artists: Sequence[str], related: RelatedArtists) -> Floats:
    """The cosine between every two artists' circles. A circle is the artist and those related to them."""
    if not related:
        return np.zeros((len(artists), len(artists)), np.float32)
    circles = [(key, *related.get(key, ())) for key in map(artist_key, artists)]
    counts = Counter(key for circle in circles for key in set(circle))
    columns = {key: column for column, key in enumerate(key for key, count in counts.items() if count > 1)}
    members = np.zeros((len(artists), len(columns) + 1), np.float32)  # the last column takes those in one circle only
    for row, circle in zip(members, circles, strict=True):
        row[[columns.get(key, -1) for key in circle]] = [OWN_CIRCLE] + [1] * (len(circle) - 1)
    lengths = np.sqrt([OWN_CIRCLE**2 + len(circle) - 1 for circle in circles], dtype=np.float32)
    ties: Floats = members[:, :-1] @ members[:, :-1].T / lengths / lengths[:, None]
    np.fill_diagonal(ties, 1)
    return ties


def _identities(artists: Sequence[str]) -> Floats:
    """A fixed random direction for each artist, which keeps their songs together when nothing else is known."""
    seeds = (zlib.crc32(name.encode()) for name in artists)
    return l2_normalize(np.array([np.random.default_rng(seed).standard_normal(16) for seed in seeds], np.float32))


def _reduced(points: Floats, weights: Ints) -> Floats:
    """The points along about the leading singular vectors of the weighted ones, by subspace iteration."""
    weighted = (points * np.sqrt(weights, dtype=np.float32)[:, None])[weights > 0]
    axes = np.random.default_rng(0).standard_normal((points.shape[1], min(DIMENSIONS, *weighted.shape)), np.float32)
    for _ in range(4):
        axes = np.linalg.qr(weighted.T @ (weighted @ axes)).Q
    reduced: Floats = points @ axes
    return reduced
