"""Songs by how many playlists or sessions they share with the given ones."""

from recommender.arrays import Scores, distinct
from recommender.picks import Why
from recommender.query import Query
from recommender.ranking import Ranking


def rank(query: Query, n: int) -> Ranking:
    baskets = query.corpus.baskets
    counts = baskets.songs.spread(baskets.overlap(Scores.tally(distinct(query.given))))
    return Ranking.because(query.best(counts, n), Why.TOGETHER)
