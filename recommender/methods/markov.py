"""First-order Markov transitions: the songs that have directly followed the latest song."""

import numpy as np

from recommender.picks import Why
from recommender.query import WINDOW, Query
from recommender.ranking.ranker import Ranking
from recommender.sparse import SparseVector

BACK_OFF = 0.01  # the weight of each song relative to the next, so that a rare last song still gives a list


def rank(query: Query, n: int) -> Ranking:
    """The member's own transitions count 1 each. Everyone else's, and playlists', count less than 1 in all."""
    window, history = query.seeds[-WINDOW:], query.history
    latest = SparseVector.accumulate(window, BACK_OFF ** np.arange(len(window))[::-1])
    weights = latest.at(history.songs[:-1]) * history.kept[1:]
    own = SparseVector.accumulate(history.songs[1:][weights > 0], weights[weights > 0])
    others = query.corpus.baskets.songs_at_offsets(latest, np.array([1]), np.ones(1), query.member)
    return Ranking.from_kinds(query.best(own + others, n), Why.AFTER, Why.TOGETHER)
