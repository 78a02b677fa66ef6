"""Divides the picks among the member's commonest K-Means clusters, and takes another ranker's best songs in each."""

from dataclasses import dataclass

import numpy as np

from recommender.query import Query
from recommender.ranking.ranker import Ranker, Ranking
from recommender.sparse import SparseVector
from recommender.taste.clustering import cluster
from recommender.taste.space import TasteSpace

COMMONEST = 3
CANDIDATES = 300  # and five more for each song of the list


@dataclass(frozen=True, slots=True)
class Clusters:
    base: Ranker

    def rank(self, query: Query, n: int) -> Ranking:
        """The songs that lie in other clusters come last."""
        ranking, own = self.base.rank(query, n), query.taste
        if not len(own) or not len(ranking.scores):
            return ranking
        best = ranking.scores.top(CANDIDATES + 5 * n)
        points = TasteSpace(query.corpus, np.concatenate([own.rows, best.rows]), {}, len(own)).points
        found = cluster(points[: len(own)], restarts=1)
        labels = (2 * points[len(own) :] @ found.centres.T - (found.centres**2).sum(1)).argmax(1)
        shares = SparseVector.accumulate(found.labels, own.values).top(COMMONEST).normalized()
        turns = np.full(len(best), np.inf)  # a cluster with half of the plays has every second turn
        for label, share in zip(shares.rows, shares.values, strict=True):
            turns[labels == label] = (np.arange(np.count_nonzero(labels == label)) + 0.5) / share
        in_turn = SparseVector(best.rows, -turns / n)[np.isfinite(turns)]
        return Ranking(in_turn, ranking.attribute).followed_by(ranking)
