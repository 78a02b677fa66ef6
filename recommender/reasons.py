"""Chooses each pick's reason: the weightiest kind of evidence for which there is a true fact."""

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.facts import Facts
from recommender.options import Method
from recommender.picks import Reason, Why
from recommender.query import Query

KINDS = list(Why)
LAST_RESORTS = (Why.FAVOURITE, Why.ARTIST, Why.TOGETHER, Why.SIMILAR, Why.LISTENERS, Why.POPULAR)
# How much a kind says, where that is not 1.
TELLING = {Why.AFTER: 4, Why.HOUR: 3, Why.FAVOURITE: 0.5, Why.LISTENERS: 0.6, Why.POPULAR: 0}

_TELLING = np.array([TELLING.get(kind, 1) for kind in KINDS])
_WITHOUT_LIFT = np.array([-LAST_RESORTS.index(kind) if kind in LAST_RESORTS else -np.inf for kind in KINDS])
_PERSONAL = np.array([kind in (Why.AFTER, Why.FAVOURITE, Why.HOUR, Why.LISTENERS) for kind in KINDS])
_SECOND_HAND = np.array([kind in (Why.ARTIST, Why.SIMILAR, Why.LISTENERS) for kind in KINDS])


def reasons(query: Query, rows: Ints, lifts: Floats) -> list[Reason]:
    """One for each row, given how much each kind of evidence lifted it."""
    facts = Facts(query, rows)
    if query.options.method is Method.POPULAR:
        return [facts.popular(pick) for pick in range(len(rows))]
    lifts = lifts * _TELLING
    if query.personal and not query.live:  # a habit of this hour says more than a habit
        hour, favourite = KINDS.index(Why.HOUR), KINDS.index(Why.FAVOURITE)
        lifts[:, hour] = lifts[:, hour].clip(0) + 2 * lifts[:, favourite].clip(0)
    preference = np.where(lifts > 0, lifts, _WITHOUT_LIFT)
    ruled_out = facts.familiar[:, None] & _SECOND_HAND if query.personal else _PERSONAL
    orders = np.where(ruled_out, np.inf, -preference).argsort(kind="stable").tolist()

    finders, found = [getattr(facts, kind.value) for kind in KINDS], []
    for pick, order in enumerate(orders):
        for kind in order:
            if reason := finders[kind](pick):  # the last resort always has one
                found.append(reason)
                break
    return found
