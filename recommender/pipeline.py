"""Runs the stages after retrieval and ranking: reranks the scored songs and explains the picks."""

import numpy as np

from recommender.arrays import isin
from recommender.explain.reasons import choose_reasons
from recommender.picks import KINDS, Pick, Why
from recommender.query import Query
from recommender.ranking.ranker import Ranking
from recommender.reranking.rerank import Quota, rerank


def make_picks(query: Query, ranking: Ranking, n: int, quota: Quota | None = None) -> list[Pick]:
    """The final list of up to n picks, each with its reason."""
    chosen, like_boosts = rerank(query, ranking.scores, n, quota)
    if not len(chosen):
        return []
    attributions = np.zeros((len(chosen), len(KINDS)))
    ranked = isin(chosen.rows, ranking.scores.rows)  # the others came from the popular fallback
    if ranked.any():
        attributions[ranked] = ranking.attribute(chosen.rows[ranked])
    if len(like_boosts):
        attributions[:, KINDS.index(Why.LIKED)] = like_boosts.at(chosen.rows)
    songs, reasons = query.corpus.catalog.ids[chosen.rows], choose_reasons(query, chosen.rows, attributions)
    new = query.unheard(chosen.rows) & (query.member is not None)
    return [Pick(*fields) for fields in zip(songs.tolist(), chosen.values.tolist(), reasons, new.tolist(), strict=True)]
