"""From a method's ranking to the picks: feedback, variety, filling up, and reasons."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommender import feedback
from recommender.arrays import Bools, Ints, Scores, distinct, places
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
    last_resort: Callable[[Ints], Bools] | None = None
    """Songs that are wanted on neither side."""

    @classmethod
    def of_new_artists(cls, query: Query, share: float) -> "Quota":
        """Artists never played, against favourite ones."""
        artist = query.corpus.catalog.artist
        played = distinct(artist[query.heard.songs])
        passing = played[places(played, query.profile.favourite_artists().rows) < 0]
        return cls(
            share, lambda rows: places(artist[rows], played) < 0, lambda rows: places(artist[rows], passing) >= 0
        )


def answer(query: Query, ranking: Ranking, n: int, quota: Quota | None = None) -> list[Pick]:
    corpus, catalog = query.corpus, query.corpus.catalog
    ranked = ranking.scores.top(len(ranking.scores))
    liking = Scores(ranked.rows, np.zeros(len(ranked)))
    if query.options.liked or query.options.disliked:
        up, down = feedback.nudges(corpus, ranked.rows, query.liked, query.disliked)
        ranked, liking = nudged(ranked, up - down), Scores(ranked.rows, up)
    chosen = _filled(query, ranked, n, quota)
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


def _filled(query: Query, ranked: Scores, n: int, quota: Quota | None) -> Scores:
    """The first n under the variety rules. The best known songs make up for too few in all, or of the quota's sort."""
    chosen, wanted = _varied(query, ranked, quota)[:n], 4 * n
    while len(chosen) < n or (quota is not None and quota.fits(chosen.rows).sum() < int(quota.share * n)):
        spare = popular.rank(query, wanted).scores.rows
        extra = spare[places(spare, ranked.rows) < 0]
        scores = np.concatenate([ranked.values, np.full(len(extra), ranked.values.min(initial=0))])
        chosen = _varied(query, Scores(np.concatenate([ranked.rows, extra]), scores), quota)[:n]
        if len(spare) < wanted:
            break
        wanted *= 8
    return chosen


def _varied(query: Query, ranked: Scores, quota: Quota | None) -> Scores:
    if quota is None:
        return ranked[capped(query.corpus.catalog, ranked.rows, query.options)]
    if quota.last_resort is not None:
        ranked = ranked[np.argsort(quota.last_resort(ranked.rows), kind="stable")]
    # Blend before the caps, so that both sorts get a fair go at each artist, and after, to restore the share.
    ranked = ranked[blended(quota.fits(ranked.rows), quota.share)]
    ranked = ranked[capped(query.corpus.catalog, ranked.rows, query.options)]
    return ranked[blended(quota.fits(ranked.rows), quota.share)]
