"""From a method's ranking to the picks: feedback, variety, filling up, and reasons."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommender import feedback
from recommender.arrays import Bools, Ints, Scores, places
from recommender.methods import popular
from recommender.picks import Pick, Why
from recommender.query import Query
from recommender.ranking import Ranking
from recommender.reasons import KINDS, reasons
from recommender.variety import blended, capped, nudged


@dataclass(frozen=True, slots=True)
class Quota:
    """A share of the list for one sort of song."""

    share: float
    fits: Callable[[Ints], Bools]


def answer(query: Query, ranking: Ranking, n: int, quota: Quota | None = None) -> list[Pick]:
    corpus, catalog = query.corpus, query.corpus.catalog
    ranked = ranking.scores.top(len(ranking.scores))
    liking = Scores(ranked.rows, np.zeros(len(ranked)))
    if query.options.liked or query.options.disliked:
        up, down = feedback.nudges(corpus, ranked.rows, query.liked, catalog.known(sorted(query.options.disliked)))
        ranked, liking = nudged(ranked, up - down), Scores(ranked.rows, up)
    if quota is not None:
        ranked = _with_quota(query, ranked, quota)
    chosen = _filled(query, ranked, n)
    if not len(chosen):
        return []

    lifts = np.zeros((len(chosen), len(KINDS)))
    is_ranked = places(chosen.rows, ranking.scores.rows) >= 0
    if is_ranked.any():
        lifts[is_ranked] = ranking.lifts(chosen.rows[is_ranked])
    lifts[:, KINDS.index(Why.LIKED)] = liking.at(chosen.rows)
    new = query.unheard(chosen.rows) & (query.member is not None)
    ids, why = catalog.ids[chosen.rows].tolist(), reasons(query, chosen.rows, lifts)
    return list(map(Pick, ids, chosen.values.tolist(), why, new.tolist()))


def _with_quota(query: Query, ranked: Scores, quota: Quota) -> Scores:
    """Blend the two sorts, then again with what the caps leave, so that the caps do not upset the share."""
    for _ in range(2):
        ranked = ranked[blended(quota.fits(ranked.rows), quota.share)]
        ranked = ranked[capped(query.corpus.catalog, ranked.rows, query.options)]
    return ranked


def _filled(query: Query, ranked: Scores, n: int) -> Scores:
    """The first n that the caps let through, going on with the best known songs if there are too few."""
    catalog, options = query.corpus.catalog, query.options
    chosen, wanted = ranked[capped(catalog, ranked.rows, options)[:n]], 2 * n
    while len(chosen) < n:
        spare = popular.rank(query, wanted).scores.rows
        rows = np.concatenate([chosen.rows, spare[places(spare, chosen.rows) < 0]])
        scores = np.concatenate([chosen.values, np.full(len(rows) - len(chosen), ranked.values.min(initial=0))])
        chosen = Scores(rows, scores)[capped(catalog, rows, options)[:n]]
        if len(spare) < wanted:
            break
        wanted *= 8
    return chosen
