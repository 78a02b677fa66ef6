"""The songs with the lowest skip risk, among those that another ranker scores highest."""

from dataclasses import dataclass

from recommender.query import Query
from recommender.ranking.ranker import Ranker, Ranking
from recommender.skips.model import SkipModel
from recommender.sparse import SparseVector

SHORTLIST = 5  # times the length of the list


@dataclass(frozen=True, slots=True)
class LeastSkipped:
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
        risk = self.skips.risk(query.corpus, query.member, likely.rows, query.at, ahead=True)
        return Ranking(SparseVector(likely.rows, 1 - risk), ranking.attribute)
