"""The data for a taste map: someone's songs in clusters, laid out in two dimensions."""

import zlib
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from recommender.arrays import NO_ROWS, Bools, Floats, Ints, top_indices
from recommender.data.catalog import SOUND, Catalog, NameTable
from recommender.data.corpus import Corpus
from recommender.data.embeddings import l2_normalize
from recommender.sparse import SparseVector
from recommender.taste.clustering import cluster, principal_components
from recommender.taste.traits import FeatureStats, Trait, genre_vectors, median

Basis = Literal["sound", "listening"]

MAX_SONGS = 1_500
ENOUGH_CLUSTERS = 6  # in a long history the elbow alone often gives one large cluster and one small
CLUSTERED_SOUND = [place for place, name in enumerate(SOUND) if name != "energy"]  # energy tracks loudness
DISTINCTIVE = 0.6  # spreads between a cluster's median and the whole list's


@dataclass(frozen=True, slots=True)
class TasteCluster:
    songs: list[int]
    """Sorted by weight, highest first."""
    share: float
    """The cluster's share of the total weight."""
    artists: list[str]
    genres: list[str]
    """Up to three genres that are commoner here than overall, and cover a third of the cluster's weight."""
    traits: tuple[Trait, ...]


@dataclass(frozen=True, slots=True)
class TasteMap:
    basis: Basis = "listening"
    songs: Ints = field(default_factory=lambda: NO_ROWS)
    points: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    """Each cluster is a disc, near similar clusters, with its least typical songs at the edge."""
    labels: Ints = field(default_factory=lambda: NO_ROWS)
    clusters: list[TasteCluster] = field(default_factory=list)
    """By label, the largest share first."""
    left_out: int = 0
    """Songs without audio features, on a map drawn by sound."""
    ks: list[int] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)
    silhouettes: list[float] = field(default_factory=list)
    """The curves over `ks`. The silhouette of one cluster is NaN."""

    @property
    def k(self) -> int:
        return len(self.clusters)


def taste_space(corpus: Corpus, rows: Ints) -> tuple[Basis, Bools, Floats]:
    """The basis for clustering, which songs it covers, and their points: sound if most have it, or else embeddings."""
    catalog = corpus.catalog
    sound = catalog.sound[rows][:, CLUSTERED_SOUND]
    described: Bools = (~np.isnan(sound)).sum(1) >= len(CLUSTERED_SOUND) / 2
    if described.mean() >= 0.6:
        deviations = FeatureStats(catalog, rows[described]).deviations[:, CLUSTERED_SOUND]
        return "sound", described, np.nan_to_num(deviations).clip(-4, 4)
    # Genres and a random vector for each artist help where the embeddings have little data.
    artists, artist = np.unique(catalog.artist[rows], return_inverse=True)
    seeds = (zlib.crc32(catalog.artist_names[number].encode()) for number in artists.tolist())
    artist_vectors = l2_normalize(np.array([np.random.default_rng(seed).standard_normal(16) for seed in seeds]))[artist]
    points = np.c_[corpus.embeddings.of(rows), 0.4 * genre_vectors(catalog, rows), 0.25 * artist_vectors]
    return "listening", np.ones(len(rows), bool), principal_components(points, 24)


def taste_map(corpus: Corpus, songs: SparseVector, k: int | None = None) -> TasteMap:
    """Cluster and lay out the MAX_SONGS songs with the highest weights."""
    songs = songs[np.argsort(songs.rows)]
    songs = songs[songs.values > 0]
    songs = songs[np.argsort(-songs.values, kind="stable")[:MAX_SONGS]]
    if not len(songs):
        return TasteMap()
    catalog = corpus.catalog
    basis, covered, points = taste_space(corpus, songs.rows)
    songs, curves = songs[covered], cluster(points, min_k=min(ENOUGH_CLUSTERS, len(points) // 100))
    found = curves if k is None else cluster(points, k)
    order = np.argsort(-np.bincount(found.labels, songs.values), kind="stable")
    labels, stats = np.argsort(order)[found.labels], FeatureStats(catalog, songs.rows)
    return TasteMap(
        basis,
        catalog.ids[songs.rows],
        _disc_layout(points, labels, found.centres[order]),
        labels,
        [_describe(catalog, songs, stats, labels == label) for label in range(found.k)],
        int((~covered).sum()),
        list(curves.totals),
        list(curves.totals.values()),
        list(curves.silhouettes.values()),
    )


def _describe(catalog: Catalog, songs: SparseVector, stats: FeatureStats, inside: Bools) -> TasteCluster:
    own = songs[inside]
    genres = _genre_shares(catalog, own)
    excess = genres.values - 0.9 * _genre_shares(catalog, songs).at(genres.rows)
    values = stats.values[inside]
    values[:, np.isnan(values).mean(0) > 0.8] = np.nan  # too few known values to describe the cluster
    return TasteCluster(
        catalog.ids[own.rows].tolist(),
        float(own.values.sum() / songs.values.sum()),
        _leading(catalog.artist_names, SparseVector.accumulate(catalog.artist[own.rows], own.values)),
        _leading(catalog.genre_names, SparseVector(genres.rows, excess * (genres.values >= 1 / 3))),
        stats.traits(median(values), DISTINCTIVE),
    )


def _genre_shares(catalog: Catalog, songs: SparseVector) -> SparseVector:
    """Each genre's share of the weight. Songs with no known genre count half against it."""
    genres = catalog.genres[songs.rows]
    total = songs.values @ np.where(genres[:, 0] > 0, 1, 0.5)
    return SparseVector.accumulate(genres.ravel(), np.repeat(songs.values / total, genres.shape[1]))


def _leading(names: NameTable, weights: SparseVector) -> list[str]:
    weights = weights[(weights.rows > 0) & (weights.values > 0)]
    return [names[number] for number in weights.rows[top_indices(weights.values, 3)].tolist()]


def _disc_layout(points: Floats, labels: Ints, centres: Floats) -> Floats:
    """Two-dimensional points. A plain projection would overlap the clusters, so each gets a disc sized to its songs."""
    radii = np.sqrt(np.bincount(labels) / len(labels))
    anchors, rng = _pack(principal_components(centres, 2), radii), np.random.default_rng(0)
    placed = np.zeros((len(points), 2))
    for label, (centre, anchor, radius) in enumerate(zip(centres, anchors, radii, strict=True)):
        own = points[labels == label]
        own = own + 0.02 * rng.standard_normal(own.shape)  # separates identical points
        depth = np.linalg.norm(own - centre, axis=1).argsort().argsort()
        flat = principal_components(own, 2)
        turn = np.arctan2(flat[:, 1], flat[:, 0]).argsort().argsort() * 2 * np.pi / len(own)
        reach = radius * np.sqrt((depth + 0.5) / len(own))
        placed[labels == label] = anchor + reach[:, None] * np.c_[np.cos(turn), np.sin(turn)]
    return placed


def _pack(places: Floats, radii: Floats) -> Floats:
    """Push discs apart from about the given places, until none overlaps another."""
    turns = np.arange(len(radii))
    anchors: Floats = 0.5 * places / (np.abs(places).max() + 1e-9) + 0.02 * np.c_[np.cos(turns), np.sin(turns)]
    for _ in range(100):
        between = anchors[:, None] - anchors
        overlap = (radii[:, None] + radii + 0.15 - np.linalg.norm(between, axis=2)).clip(0)
        anchors = anchors + 0.3 * (l2_normalize(between) * overlap[..., None]).sum(1)
    return anchors
