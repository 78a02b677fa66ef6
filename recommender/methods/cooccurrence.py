"""Songs by how many playlists or sessions they share with the given ones."""

from recommender.arrays import distinct
from recommender.picks import Why
from recommender.query import Query
from recommender.ranking.ranker import Ranking
from recommender.sparse import SparseVector


def rank(query: Query, n: int) -> Ranking:
    baskets = query.corpus.baskets
    counts = baskets.songs.weighted_sum(baskets.overlap(SparseVector.accumulate(distinct(query.seeds))))
    return Ranking.from_kinds(query.best(counts, n), Why.TOGETHER)
