"""Compares artists' genres with those of a seed. An artist whose genres are unknown has none."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from recommender.arrays import Bools, Floats
from recommender.names.keys import words
from recommender.request.vocabulary import SUBGENRES

UNKNOWN_GENRES = 0.6
MOSTLY = 0.5


def shared_genres(own: Collection[str], others: Sequence[Collection[str]]) -> Floats:
    """0 for no genre in common with the seed, up to 2 for the same genres, and a middling value where unknown."""
    values = []
    for other in others:
        cosine = len({*own} & {*other}) / (len(own) * len(other)) ** 0.5 if own and other else None
        values.append(UNKNOWN_GENRES if cosine is None else (cosine > 0) + cosine)
    return np.array(values, float)


def narrow_genre(genres: Iterable[str]) -> str | None:
    """The first that is not as wide as "rock" or "pop"."""
    return next((genre for genre in genres if genre not in SUBGENRES), None)


def of_other_genres(own: Iterable[str], others: Sequence[Collection[str]]) -> Bools:
    """Which have no genre of the seed's, nor a wider or narrower one. Where that is most, the unknown count too."""
    seeds = [set(words(genre)) for genre in {*own}]
    tags = {genre: set(words(genre)) for genre in set[str]().union(*others)}
    akin = {genre for genre, tag in tags.items() if any(tag <= seed or seed <= tag for seed in seeds)}
    known = np.array([bool(seeds and other) for other in others], bool)
    apart = known & np.array([akin.isdisjoint(other) for other in others], bool)
    if apart.sum() > MOSTLY * known.sum():
        apart |= ~known
    return np.asarray(apart)
