"""First-order transitions: what has come straight after the latest song."""

import numpy as np

from recommender.arrays import Scores
from recommender.picks import Why
from recommender.query import Query
from recommender.ranking import Ranking


def rank(query: Query, n: int) -> Ranking:
    """The member's own transitions count 1 each. Everyone else's, and playlists', count less than 1 in all."""
    latest, songs = query.given[-1:], query.history.songs
    own = Scores.tally(songs[1:][np.isin(songs[:-1], latest) & query.history.kept[1:]])
    others = query.corpus.baskets.beside(Scores.tally(latest), np.array([1]), np.ones(1), query.member)
    return Ranking.because(query.best(own + others, n), Why.AFTER, Why.TOGETHER)
