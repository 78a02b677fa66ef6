"""The data for a taste map: someone's songs in clusters, laid out in two dimensions."""

from dataclasses import dataclass, field

import numpy as np

from recommender.arrays import NO_ROWS, Bools, Floats, Ints
from recommender.data.catalog import Catalog
from recommender.data.corpus import Corpus
from recommender.data.embeddings import l2_normalize
from recommender.sparse import SparseVector
from recommender.taste.clustering import cluster, principal_components
from recommender.taste.naming import Name, Namer
from recommender.taste.space import Basis, RelatedArtists, TasteSpace
from recommender.taste.traits import FeatureStats, Trait, median

MAX_SONGS = 1_500
# In a long history the elbow alone often gives one large cluster and one small. Clusters of one genre are joined later.
ENOUGH_CLUSTERS: dict[Basis, int] = {"genre": 9, "sound": 6, "listening": 6}
SONGS_A_CLUSTER: dict[Basis, int] = {"genre": 30, "sound": 100, "listening": 100}
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)  # spaces the points of a spiral evenly, so that no dot covers another
RESTARTS = 20  # at the chosen k, so that a small change in the points seldom gives other clusters
DISTINCTIVE = 0.6  # spreads between a cluster's median and the whole list's


@dataclass(frozen=True, slots=True)
class TasteCluster:
    songs: list[int]
    """Sorted by weight, highest first."""
    share: float
    """The cluster's share of the total weight."""
    artists: list[str]
    """Up to three of its most played artists. `genre` and `sounds` are true of each."""
    genre: str | None
    sounds: tuple[str, ...]
    """Words such as "calm". They and the genre are together true of two thirds of the cluster's weight."""
    typical: list[int]
    """Those of `songs` that the genre and the sounds are true of."""
    traits: tuple[Trait, ...]
    remainder: bool = False
    """It holds the songs that fit no other cluster."""


@dataclass(frozen=True, slots=True)
class TasteMap:
    basis: Basis = "listening"
    """What counted most in the clustering."""
    songs: Ints = field(default_factory=lambda: NO_ROWS)
    points: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    """Each cluster is a disc, near similar clusters, with its least typical songs at the edge."""
    labels: Ints = field(default_factory=lambda: NO_ROWS)
    clusters: list[TasteCluster] = field(default_factory=list)
    """By label: the largest share first, and any remainder last."""
    ks: list[int] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)
    silhouettes: list[float] = field(default_factory=list)
    """The curves over `ks`. The silhouette of one cluster is NaN."""
    chosen_k: int = 0
    """The k of K-Means, before clusters of one genre were joined."""

    @property
    def k(self) -> int:
        return len(self.clusters)


def taste_map(
    corpus: Corpus, songs: SparseVector, k: int | None = None, related: RelatedArtists | None = None
) -> TasteMap:
    """Cluster, name and lay out the MAX_SONGS most played songs. Given `k`, the clusters are K-Means' own."""
    songs = songs[songs.values > 0]
    songs = songs[np.argsort(-songs.values, kind="stable")[:MAX_SONGS]]
    if not len(songs):
        return TasteMap()
    catalog, space = corpus.catalog, TasteSpace(corpus, songs.rows, related or {})
    namer, basis = Namer(catalog, songs, space), space.basis
    by_genre = basis == "genre" and k is None
    points = space.genre_points if by_genre else space.points
    clustered = space.described if by_genre else np.ones(len(songs), bool)
    curves = cluster(points[clustered], min_k=min(ENOUGH_CLUSTERS[basis], len(songs) // SONGS_A_CLUSTER[basis]))
    found = cluster(points[clustered], curves.k if k is None else k, restarts=RESTARTS)
    labels = np.full(len(songs), -1)
    labels[clustered] = found.labels
    labels = namer.regroup(labels) if by_genre else labels
    distinct, labels = np.unique(labels, return_inverse=True)
    order = np.lexsort((-np.bincount(labels, songs.values), distinct < 0))
    labels, stats = np.argsort(order)[labels], FeatureStats(catalog, songs.rows)
    clusters = [
        _describe(catalog, songs, stats, labels == label, namer.name(labels == label), remainder)
        for label, remainder in enumerate((distinct[order] < 0).tolist())
    ]
    return TasteMap(
        basis,
        catalog.ids[songs.rows],
        _disc_layout(points, labels),
        labels,
        clusters,
        list(curves.totals),
        list(curves.totals.values()),
        list(curves.silhouettes.values()),
        found.k,
    )


def _describe(
    catalog: Catalog, songs: SparseVector, stats: FeatureStats, inside: Bools, name: Name, remainder: bool
) -> TasteCluster:
    values = stats.values[inside]
    values[:, np.isnan(values).mean(0) > 0.8] = np.nan  # too few known values to describe the cluster
    return TasteCluster(
        catalog.ids[songs.rows[inside]].tolist(),
        float(songs.values[inside].sum() / songs.values.sum()),
        [catalog.artist_names[artist] for artist in name.artists.tolist()],
        name.genre,
        name.sounds,
        catalog.ids[songs.rows[inside & name.fits]].tolist(),
        stats.traits(median(values), DISTINCTIVE),
        remainder,
    )


def _disc_layout(points: Floats, labels: Ints) -> Floats:
    """Two-dimensional points. A plain projection would overlap the clusters, so each gets a disc sized to its songs."""
    radii = np.sqrt(np.bincount(labels) / len(labels))
    centres = np.array([points[labels == label].mean(0) for label in range(len(radii))])
    anchors, placed = _pack(principal_components(centres, 2), radii), np.zeros((len(points), 2))
    for label, (centre, anchor, radius) in enumerate(zip(centres, anchors, radii, strict=True)):
        depth = np.linalg.norm(points[labels == label] - centre, axis=1).argsort(kind="stable").argsort()
        turn, reach = depth * GOLDEN_ANGLE, radius * np.sqrt((depth + 0.5) / len(depth))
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
