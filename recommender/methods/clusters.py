"""Shares the picks among the member's commonest clusters of songs, and takes the songs nearest to each."""

import numpy as np

from recommender.arrays import NO_SCORES, Bools, Floats, Ints, Scores, best
from recommender.clustering import cluster
from recommender.methods import popular
from recommender.picks import Why
from recommender.query import Query
from recommender.ranking import Ranking
from recommender.taste import CLUSTERED_SOUND

COMMONEST = 3
SEARCHED_SONGS = 30_000  # the best known that may be picked


def rank(query: Query, n: int) -> Ranking:
    own, pool = query.taste, popular.rank(query, SEARCHED_SONGS).scores.rows
    points, kind = _points(query, np.concatenate([own.rows, pool]), len(own))
    usable: Bools = np.isfinite(points.sum(1))
    own_points, pool_points = points[: len(own)][usable[: len(own)]], points[len(own) :][usable[len(own) :]]
    weights, pool = own.values[usable[: len(own)]], pool[usable[len(own) :]]
    if not len(own_points):
        return Ranking.because(NO_SCORES)

    labels = cluster(own_points, restarts=1).labels
    shares = Scores.tally(labels, weights).top(COMMONEST).shares()
    lengths = np.vecdot(pool_points, pool_points)
    turn = np.full(len(pool), np.inf)  # a cluster with half of the plays has every second turn
    for label, share in zip(shares.rows, shares.values, strict=True):
        centre = own_points[labels == label].mean(0)
        nearest = best(2 * (pool_points @ centre) - lengths, n)
        turn[nearest] = np.minimum(turn[nearest], (np.arange(len(nearest)) + 0.5) / share)
    return Ranking.because(Scores(pool, -turn)[np.isfinite(turn)].top(n), kind)


def _points(query: Query, rows: Ints, own: int) -> tuple[Floats, Why]:
    """Scaled sound if half of the first `own` rows have it, or else vectors from listening. NaN where unknown."""
    sound = query.corpus.catalog.sound[rows][:, CLUSTERED_SOUND]
    described: Bools = np.isfinite(sound.sum(1))
    if described[:own].sum() > own / 2:
        return (sound - sound[described].mean(0)) / (sound[described].std(0) + 1e-6), Why.SIMILAR
    vectors = query.corpus.vectors.of(rows)
    return np.where(vectors.any(1, keepdims=True), vectors, np.nan), Why.TOGETHER
