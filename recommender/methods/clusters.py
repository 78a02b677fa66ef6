"""Divides the picks among the member's commonest clusters of songs, and takes the songs nearest to each centre."""

import numpy as np

from recommender.arrays import Bools, Floats, Ints, top_indices
from recommender.methods import popular
from recommender.picks import Why
from recommender.query import Query
from recommender.ranking.ranker import Ranking
from recommender.sparse import EMPTY_VECTOR, SparseVector
from recommender.taste.clustering import cluster
from recommender.taste.map import CLUSTERED_SOUND

COMMONEST = 3
SEARCHED_SONGS = 30_000  # the number of most popular songs that may be picked


def rank(query: Query, n: int) -> Ranking:
    own, pool = query.taste, popular.rank(query, SEARCHED_SONGS).scores.rows
    points, kind = _points(query, np.concatenate([own.rows, pool]), len(own))
    usable: Bools = np.isfinite(points.sum(1))
    own_points, pool_points = points[: len(own)][usable[: len(own)]], points[len(own) :][usable[len(own) :]]
    weights, pool = own.values[usable[: len(own)]], pool[usable[len(own) :]]
    if not len(own_points):
        return Ranking.from_kinds(EMPTY_VECTOR)

    labels = cluster(own_points, restarts=1).labels
    shares = SparseVector.accumulate(labels, weights).top(COMMONEST).normalized()
    lengths = np.vecdot(pool_points, pool_points)
    turn = np.full(len(pool), np.inf)  # a cluster with half of the plays has every second turn
    for label, share in zip(shares.rows, shares.values, strict=True):
        centre = own_points[labels == label].mean(0)
        nearest = top_indices(2 * (pool_points @ centre) - lengths, n)
        turn[nearest] = np.minimum(turn[nearest], (np.arange(len(nearest)) + 0.5) / share)
    return Ranking.from_kinds(SparseVector(pool, -turn)[np.isfinite(turn)].top(n), kind)


def _points(query: Query, rows: Ints, own: int) -> tuple[Floats, Why]:
    """Standardised sound if over half of the first `own` rows have it, or else embeddings. NaN where unknown."""
    sound = query.corpus.catalog.sound[rows][:, CLUSTERED_SOUND]
    described: Bools = np.isfinite(sound.sum(1))
    if described[:own].sum() > own / 2:
        return (sound - sound[described].mean(0)) / (sound[described].std(0) + 1e-6), Why.SIMILAR
    vectors = query.corpus.embeddings.of(rows)
    return np.where(vectors.any(1, keepdims=True), vectors, np.nan), Why.TOGETHER
