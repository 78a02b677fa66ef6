"""The lowest skip risk among the songs that the ranker finds likely."""

from recommender.arrays import Scores
from recommender.query import Query
from recommender.ranking import Ranking
from recommender.skips import SkipModel

LIKELY = 5  # times the length of the list


def rerank(query: Query, ranking: Ranking, skips: SkipModel, n: int) -> Ranking:
    """Skipping is personal, so a playlist's continuation stays as it is."""
    if query.member is None:
        return ranking
    likely = ranking.scores.top(LIKELY * n)
    if query.options.new_share:
        unheard = query.unheard(ranking.scores.rows)
        likely = ranking.scores[unheard].top(LIKELY * n // 2) + ranking.scores[~unheard].top(LIKELY * n)
    risk = skips.risk(query.corpus, query.member, likely.rows, query.at, ahead=True)
    order = Scores(likely.rows, 1 - risk)
    return Ranking(order, ranking.lifts)
