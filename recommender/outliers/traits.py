"""How songs differ from the rest of a list in sound, year, length and genre."""

import warnings
from collections import Counter
from typing import NamedTuple

import numpy as np

from recommender.arrays import Bools, Floats, Ints
from recommender.catalog import SOUND, Catalog
from recommender.vectors import unit

FEATURES = (*SOUND, "year", "duration_ms")
# The rough middle and spread of each feature across popular music.
MIDDLE = np.array([0.6, 0.67, -7, 0.07, 0.15, 0, 0.15, 0.5, 120, 2012, 220_000])
SPREAD = np.array([0.16, 0.2, 3.5, 0.1, 0.28, 0.2, 0.16, 0.24, 30, 12, 60_000])
FEWEST_KNOWN = 5  # values of a feature, for one of them to count as unusual


class Trait(NamedTuple):
    """One of FEATURES, with its value in a song or cluster and its median in the whole list."""

    feature: str
    value: float
    typical: float

    @property
    def high(self) -> bool:
        return self.value > self.typical


def broken(catalog: Catalog, rows: Ints) -> Bools:
    """Which songs had an impossible value, or bear the marks of a failed analysis whose 0 bpm was dropped earlier."""
    sound = catalog.sound[rows]
    zeroed: Bools = (sound[:, [SOUND.index(name) for name in ("danceability", "energy", "valence")]] == 0).any(1)
    return catalog.broken[rows] | zeroed & np.isnan(sound[:, SOUND.index("tempo")])


class Profile:
    """The features of a list of songs, with a row for each song and NaN for what is unknown."""

    def __init__(self, catalog: Catalog, rows: Ints) -> None:
        self.values = np.c_[catalog.sound[rows], catalog.year[rows], catalog.duration_ms[rows]].astype(float)
        self.values[broken(catalog, rows), : len(SOUND)] = np.nan
        self.values[:, (~np.isnan(self.values)).sum(0) < FEWEST_KNOWN] = np.nan
        self.typical = median(self.values)
        offsets = self.values - self.typical
        # The floor keeps a small step away from a very even list from looking huge.
        self.spread = np.hypot(1.25 * np.nansum(np.abs(offsets), 0) / (~np.isnan(offsets)).sum(0).clip(1), 0.3 * SPREAD)
        self.deviations: Floats = offsets / self.spread

    def traits(self, values: Floats, least: float) -> tuple[Trait, ...]:
        """Up to three features that lie `least` spreads or more from the typical, the furthest first."""
        far = np.nan_to_num(np.abs(values - self.typical) / self.spread).tolist()
        order = sorted((place for place in range(len(far)) if far[place] >= least), key=lambda place: -far[place])
        return tuple(Trait(FEATURES[place], float(values[place]), float(self.typical[place])) for place in order[:3])


def median(values: Floats) -> Floats:
    """Of each column's known values; NaN where there are none."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        middle: Floats = np.nanmedian(values, axis=0)
    return middle


def genre_vectors(catalog: Catalog, rows: Ints, size: int = 256) -> Floats:
    """Unit vectors of the words in each song's genres, so that "indie pop" is near "indie rock". Zeros for none."""
    genres, place = np.unique(catalog.genres[rows], return_inverse=True)
    slots: dict[str, int] = {}
    of_genre = np.zeros((len(genres), size), np.float32)
    for number, genre in enumerate(genres.tolist()):
        for word in catalog.genre_names[genre].casefold().split():
            of_genre[number, slots.setdefault(word, len(slots) % size)] = 1
    return unit(np.sqrt(sum(of_genre[column] for column in place.reshape(len(rows), -1).T)))


def only_genres(catalog: Catalog, rows: Ints) -> list[str | None]:
    """For each song, a genre whose kind ("jazz" of "cool jazz") no other song has, if most songs have genres."""
    names = [[catalog.genre_names[genre] for genre in genres if genre] for genres in catalog.genres[rows].tolist()]
    if sum(map(bool, names)) < max(FEWEST_KNOWN, len(rows) / 2):
        return [None] * len(rows)
    songs_with = Counter(word for genres in names for word in set(" ".join(genres).casefold().split()))
    return [next((name for name in genres if songs_with[name.casefold().split()[-1]] == 1), None) for genres in names]
