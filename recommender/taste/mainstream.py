"""How mainstream a member's listening is, beside the rest of an audience."""

from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints, distinct
from recommender.data.corpus import Corpus

LATEST_PLAYS = 5_000
FEWEST_PLAYS = 20
MOST_COMPARED = 200  # other members
KNOWN_SHARE = 0.25  # of someone's plays must have a popularity, for that to measure them


class Mainstream(NamedTuple):
    basis: Literal["popularity", "audience"]
    """The mean popularity of the songs played or, where too few have one, the share of plays by shared artists."""
    value: float
    typical: float
    """The median of the others."""
    below: int
    """How many of the `others` are less mainstream."""
    others: int


def mainstream(corpus: Corpus, member: int, audience: Collection[int]) -> Mainstream | None:
    """None when the member, or everyone else, has played too little. A shared artist is one whom another plays."""
    everyone = [member, *sorted(other for other in audience if other != member and other in corpus.histories)]
    latest = (corpus.history(one)[-LATEST_PLAYS:] for one in everyone[: MOST_COMPARED + 1])
    own, *others = (history.songs[history.kept] for history in latest)
    others = [plays for plays in others if len(plays) >= FEWEST_PLAYS]
    if len(own) < FEWEST_PLAYS or not others:
        return None
    basis: Literal["popularity", "audience"] = "popularity"
    values = np.array([_mean_popularity(corpus.catalog.popularity[plays]) for plays in (own, *others)])
    if np.isnan(values[0]) or np.isnan(values[1:]).mean() > 0.5:
        basis, values = "audience", _shared([corpus.catalog.artist[plays] for plays in (own, *others)])
    rest = values[1:][~np.isnan(values[1:])]
    return Mainstream(basis, float(values[0]), float(np.median(rest)), int((rest < values[0]).sum()), len(rest))


def _mean_popularity(popularity: Floats) -> float:
    known = popularity[~np.isnan(popularity)]
    return float(known.mean()) if len(known) >= KNOWN_SHARE * len(popularity) else float("nan")


def _shared(artists: list[Ints]) -> Floats:
    listeners = np.bincount(np.concatenate([distinct(own) for own in artists]))
    return np.array([((listeners[own] > 1) & (own > 0)).mean() for own in artists])
