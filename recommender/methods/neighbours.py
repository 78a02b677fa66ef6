"""The most frequent songs in the playlists or sessions nearest by cosine."""

import numpy as np

from recommender.arrays import distinct
from recommender.picks import Why
from recommender.query import Query
from recommender.ranking.ranker import Ranking
from recommender.sparse import SparseVector

NEIGHBOURS = 100


def rank(query: Query, n: int) -> Ranking:
    baskets = query.corpus.baskets
    shared = baskets.overlap(SparseVector.accumulate(distinct(query.seeds)))
    nearest = (shared * (1 / np.sqrt(baskets.sizes[shared.rows]))).top(NEIGHBOURS).normalized()
    # Each neighbour has one vote. The cosines, which sum to 1 here, only break ties.
    votes = baskets.songs.weighted_sum(SparseVector(nearest.rows, 1 + nearest.values / 2))
    return Ranking.from_kinds(query.best(votes, n), Why.TOGETHER)
