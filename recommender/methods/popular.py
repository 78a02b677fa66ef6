"""The best known songs: the floor that every method has to beat, and what fills a list that runs short."""

import numpy as np

from recommender.arrays import Scores
from recommender.picks import Why
from recommender.query import Query
from recommender.ranking import Ranking


def rank(query: Query, n: int) -> Ranking:
    """Reads only as far down the charts as it must."""
    corpus, depth = query.corpus, 4 * n
    while True:
        rows = corpus.charts[:depth] if depth < len(corpus.charts) else np.arange(len(corpus.catalog))
        rows = rows[corpus.catalog.artist[rows] > 0]  # a song that was never described is only an id
        found = query.best(Scores(rows, corpus.fame(rows)), n)
        if len(found) == n or depth >= len(corpus.charts):
            return Ranking.because(found, Why.POPULAR)
        depth *= 8
