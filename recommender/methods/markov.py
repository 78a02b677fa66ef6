"""First-order transitions: what has come straight after the latest song."""

import numpy as np

from recommender.arrays import Scores
from recommender.picks import Why
from recommender.query import WINDOW, Query
from recommender.ranking import Ranking

BACK_OFF = 0.01  # what each earlier song counts for, so that a rarely played last song still gives a list


def rank(query: Query, n: int) -> Ranking:
    """The member's own transitions count 1 each. Everyone else's, and playlists', count less than 1 in all."""
    window, history = query.given[-WINDOW:], query.history
    latest = Scores.tally(window, BACK_OFF ** np.arange(len(window))[::-1])
    weights = latest.at(history.songs[:-1]) * history.kept[1:]
    own = Scores.tally(history.songs[1:][weights > 0], weights[weights > 0])
    others = query.corpus.baskets.beside(latest, np.array([1]), np.ones(1), query.member)
    return Ranking.because(query.best(own + others, n), Why.AFTER, Why.TOGETHER)
