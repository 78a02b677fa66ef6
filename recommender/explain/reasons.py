"""Chooses each pick's reason: the kind of evidence with the highest attribution for which there is a true fact."""

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.explain.explainer import Explainer
from recommender.options import Method
from recommender.picks import KINDS, Highlight, Reason, Why
from recommender.query import Query

FALLBACK_KINDS = (Why.FAVOURITE, Why.ARTIST, Why.TOGETHER, Why.SIMILAR, Why.LISTENERS, Why.POPULAR)
# Multipliers on attributions, which favour specific reasons over general ones. The default is 1.
KIND_WEIGHTS = {Why.AFTER: 4, Why.HOUR: 3, Why.FAVOURITE: 0.5, Why.LISTENERS: 0.6, Why.POPULAR: 0}

_KIND_WEIGHTS = np.array([KIND_WEIGHTS.get(kind, 1) for kind in KINDS])
_FALLBACK_ORDER = np.array([-FALLBACK_KINDS.index(kind) if kind in FALLBACK_KINDS else -np.inf for kind in KINDS])
_PERSONAL = np.array([kind in (Why.AFTER, Why.FAVOURITE, Why.HOUR, Why.LISTENERS) for kind in KINDS])
_INDIRECT = np.array([kind in (Why.ARTIST, Why.SIMILAR, Why.LISTENERS) for kind in KINDS])


def choose_reasons(query: Query, rows: Ints, attributions: Floats) -> list[Reason]:
    """A reason for each song. `attributions` has a row for each song and a column for each kind of `Why`."""
    explainer = Explainer(query, rows)
    if query.options.method is Method.POPULAR:
        return [explainer.popular(pick) for pick in range(len(rows))]
    attributions = attributions * _KIND_WEIGHTS
    if query.personal and not query.in_session:  # outside a session, prefer the time of day to a plain favourite
        hour, favourite = KINDS.index(Why.HOUR), KINDS.index(Why.FAVOURITE)
        attributions[:, hour] = attributions[:, hour].clip(0) + 2 * attributions[:, favourite].clip(0)
    preference = np.where(attributions > 0, attributions, _FALLBACK_ORDER)
    ruled_out = explainer.familiar[:, None] & _INDIRECT if query.personal else _PERSONAL
    orders = np.where(ruled_out, np.inf, -preference).argsort(kind="stable").tolist()
    finders = [getattr(explainer, kind.value) for kind in KINDS]

    def choose(pick: int, order: list[int]) -> Reason:
        weak = None
        for kind in order[: order.index(KINDS.index(Why.POPULAR))]:
            reason: Reason | None = finders[kind](pick)
            if reason and not _is_weak(reason):
                return reason
            weak = weak or reason
        return weak or explainer.popular(pick)

    return [choose(pick, order) for pick, order in enumerate(orders)]


def _is_weak(reason: Reason) -> bool:
    """Whether it rests on one occasion, or tells the member nothing notable. It is used only for want of another."""
    once = reason.count == 1 and reason.kind in (Why.AFTER, Why.TOGETHER)
    return once or reason.highlight is Highlight.FIRST_PLAYED
