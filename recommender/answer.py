"""From a method's ranking to the picks: feedback, variety, filling up, and reasons."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from recommender import feedback
from recommender.arrays import NO_SCORES, Bools, Ints, Scores, distinct, within
from recommender.methods import popular
from recommender.picks import Pick, Why
from recommender.query import Query
from recommender.ranking import Ranking
from recommender.reasons import KINDS, reasons
from recommender.variety import blended, capped, nudged

OBSCURITY = 1.2  # how far fame lowers a song on an adventure; the ranking itself favours hits
FEW_FANS = 3  # fewer are no merit


@dataclass(frozen=True, slots=True)
class Quota:
    """A share of the list for one sort of song."""

    share: float
    fits: Callable[[Ints], Bools]
    last_resort: Callable[[Ints], Bools] | None = None
    """Songs that are wanted on neither side."""
    adventurous: bool = False
    """Whether fame counts against a song."""

    @classmethod
    def of_new_artists(cls, query: Query, share: float) -> "Quota":
        """Artists never played, against the deep cuts of favourite ones."""
        artist = query.corpus.catalog.artist
        played = distinct(artist[query.heard.songs])
        passing = played[~within(played, query.profile.favourite_artists().rows)]
        return cls(share, lambda rows: ~within(artist[rows], played), lambda rows: within(artist[rows], passing), True)

    def wants_long_shots(self, rows: Ints) -> bool:
        """Only a bold adventure fills its share with songs for which nothing speaks."""
        return self.adventurous and self.share >= 0.5 and bool(self.fits(rows).sum() < int(self.share * len(rows)))


def answer(query: Query, ranking: Ranking, n: int, quota: Quota | None = None) -> list[Pick]:
    corpus, catalog = query.corpus, query.corpus.catalog
    ranked, liking = ranking.scores.top(len(ranking.scores)), NO_SCORES
    if quota is not None and quota.adventurous:
        ranked = nudged(ranked, -OBSCURITY * np.log(corpus.fans(ranked.rows).clip(FEW_FANS)))
    if query.options.liked or query.options.disliked:
        up, down = feedback.nudges(corpus, ranked.rows, query.liked, query.disliked)
        ranked, liking = nudged(ranked, up - down), Scores(ranked.rows, up)
    chosen = _filled(query, ranked, n, quota)
    if not len(chosen):
        return []

    lifts = np.zeros((len(chosen), len(KINDS)))
    if len(from_ranking := within(chosen.rows, ranking.scores.rows).nonzero()[0]):
        lifts[from_ranking] = ranking.lifts(chosen.rows.take(from_ranking))
    if len(liking):
        lifts[:, KINDS.index(Why.LIKED)] = liking.at(chosen.rows)
    new = query.unheard(chosen.rows) & (query.member is not None)
    ids, why = catalog.ids[chosen.rows].tolist(), reasons(query, chosen.rows, lifts)
    fields = zip(ids, chosen.values.tolist(), why, new.tolist(), repeat(()))
    return list(map(tuple.__new__, repeat(Pick), fields))  # a third of the time of calling Pick


def _filled(query: Query, ranked: Scores, n: int, quota: Quota | None) -> Scores:
    """The first n under the variety rules. Well-known songs make up for too few in all, or for an adventure."""
    chosen, wanted = _varied(query, ranked, quota)[:n], 4 * n
    while len(chosen) < n or (quota is not None and quota.wants_long_shots(chosen.rows)):
        broad, charts = query.corpus.cross_section, popular.rank(query, wanted).scores.rows
        broad = broad[query.allowed(broad) & (query.corpus.catalog.artist[broad] > 0)]
        extra = np.concatenate([broad, charts[~within(charts, broad)]])
        extra = extra[~within(extra, ranked.rows)]
        scores = np.concatenate([ranked.values, np.full(len(extra), ranked.values.min(initial=0))])
        chosen = _varied(query, Scores(np.concatenate([ranked.rows, extra]), scores), quota)[:n]
        if len(charts) < wanted:
            break
        wanted *= 8
    return chosen


def _varied(query: Query, ranked: Scores, quota: Quota | None) -> Scores:
    if query.options.one_version:
        ranked = ranked[~query.retreads(ranked.rows)]
    if quota is None:
        return ranked[capped(query.corpus.catalog, ranked.rows, query.options)]
    if quota.last_resort is not None:
        ranked = ranked[np.argsort(quota.last_resort(ranked.rows), kind="stable")]
    # Blend before the caps, so that both sorts get a fair go at each artist, and after, to restore the share.
    ranked = ranked[blended(quota.fits(ranked.rows), quota.share)]
    ranked = ranked[capped(query.corpus.catalog, ranked.rows, query.options)]
    return ranked[blended(quota.fits(ranked.rows), quota.share)]
