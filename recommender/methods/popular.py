"""The most popular songs: the baseline for evaluation, and what fills a short list."""

import numpy as np

from recommender.picks import Why
from recommender.query import Query
from recommender.ranking.ranker import Ranking
from recommender.sparse import SparseVector


def rank(query: Query, n: int) -> Ranking:
    """Reads further down the popularity order only while too few songs are allowed."""
    corpus, depth = query.corpus, 4 * n
    while True:
        rows = corpus.by_popularity[:depth] if depth < len(corpus.by_popularity) else np.arange(len(corpus.catalog))
        rows = rows[corpus.catalog.artist[rows] > 0]  # leaves out ids with no artist or title
        found = query.best(SparseVector(rows, corpus.popularity_score(rows)), n)
        if len(found) == n or depth >= len(corpus.by_popularity):
            return Ranking.from_kinds(found, Why.POPULAR)
        depth *= 8
