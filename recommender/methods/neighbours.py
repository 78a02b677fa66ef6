"""The most frequent songs in the playlists or sessions nearest by cosine."""

import numpy as np

from recommender.arrays import Scores, distinct
from recommender.picks import Why
from recommender.query import Query
from recommender.ranking import Ranking

NEIGHBOURS = 100


def rank(query: Query, n: int) -> Ranking:
    baskets = query.corpus.baskets
    shared = baskets.overlap(Scores.tally(distinct(query.given)))
    nearest = (shared * (1 / np.sqrt(baskets.sizes[shared.rows]))).top(NEIGHBOURS).shares()
    # Each neighbour has one vote. The cosines, which sum to 1 here, only break ties.
    votes = baskets.songs.spread(Scores(nearest.rows, 1 + nearest.values / 2))
    return Ranking.because(query.best(votes, n), Why.TOGETHER)
