"""Of the songs that another ranker finds likely, those that the member is least likely to skip."""

from dataclasses import dataclass

import numpy as np

from recommender.query import Query
from recommender.ranking.ranker import Ranker, Ranking
from recommender.skips.model import SkipModel
from recommender.sparse import SparseVector

SHORTLIST = 10  # times the length of the list
CAUTION = 3  # the weight of the log odds of keeping a song, beside 1 for the other ranker's score


@dataclass(frozen=True, slots=True)
class LeastSkipped:
    """Risk alone would fill the list with songs too little known to have been skipped, whatever the moment."""

    base: Ranker
    skips: SkipModel

    def rank(self, query: Query, n: int) -> Ranking:
        """Skip risk is personal, so a query without a member gets the base ranking."""
        ranking = self.base.rank(query, n)
        if query.member is None:
            return ranking
        likely = ranking.scores.top(SHORTLIST * n)
        if query.options.new_share:
            unheard = query.unheard(ranking.scores.rows)
            likely = ranking.scores[unheard].top(SHORTLIST * n // 2) + ranking.scores[~unheard].top(SHORTLIST * n)
        risk = self.skips.risk(query.corpus, query.member, likely.rows, query.at, ahead=True).clip(0.01, 0.99)
        scores = SparseVector(likely.rows, likely.values + CAUTION * np.log((1 - risk) / risk))
        return Ranking(scores, ranking.attribute).followed_by(ranking)
