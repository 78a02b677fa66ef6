"""How songs differ from the rest of a list in sound, year, length and genre."""

import warnings
from collections import Counter
from typing import NamedTuple

import numpy as np

from recommender.arrays import Bools, Floats, Ints
from recommender.data.catalog import SOUND, Catalog
from recommender.data.embeddings import l2_normalize
from recommender.taste.clustering import MixedPoints
from recommender.taste.cooccurrence import ROWS_AT_ONCE

FEATURES = (*SOUND, "year", "duration_ms")
# The rough middle and spread of each feature across popular music.
MIDDLE = np.array([0.6, 0.67, -7, 0.07, 0.15, 0, 0.15, 0.5, 120, 2012, 220_000])
SPREAD = np.array([0.16, 0.2, 3.5, 0.1, 0.28, 0.2, 0.16, 0.24, 30, 12, 60_000])
LIVENESS = FEATURES.index("liveness")  # ignored: it rates many studio recordings as live
# Many sung songs are rated instrumental, so that counts for less.
FEATURE_WEIGHTS = np.array([{"liveness": 0, "instrumentalness": 0.5}.get(name, 1) for name in FEATURES])
MIN_KNOWN = 5  # values of a feature, for one of them to count as unusual


class Trait(NamedTuple):
    """One of FEATURES, with its value in a song or cluster and its median in the whole list."""

    feature: str
    value: float
    typical: float

    @property
    def high(self) -> bool:
        return self.value > self.typical


class FeatureStats:
    """The features of a list of songs, with their medians and spreads. Each song is a row; NaN is unknown."""

    def __init__(self, catalog: Catalog, rows: Ints) -> None:
        self.values = np.c_[catalog.sound[rows], catalog.year[rows], catalog.duration_ms[rows]].astype(float)
        self.values[catalog.has_invalid_sound(rows), : len(SOUND)] = np.nan
        self.values[:, (~np.isnan(self.values)).sum(0) < MIN_KNOWN] = np.nan
        self.typical = median(self.values)
        offsets = self.values - self.typical
        # The floor keeps a small difference from looking large in a very uniform list.
        self.spread = np.hypot(1.25 * np.nansum(np.abs(offsets), 0) / (~np.isnan(offsets)).sum(0).clip(1), 0.3 * SPREAD)
        self.deviations = self.deviation(self.values)

    def deviation(self, values: Floats) -> Floats:
        """The distance from the median in spreads, times the feature's weight."""
        deviation: Floats = (values - self.typical) / self.spread * FEATURE_WEIGHTS
        return deviation

    def rare(self) -> Bools:
        """For each song and feature, whether few other songs deviate nearly as far in the same direction."""
        peers = np.zeros(self.values.shape, int)
        known = ~np.isnan(self.deviations)
        for place, column in enumerate(self.deviations.T):
            ordered, near = np.sort(column[known[:, place]]), 0.75 * column
            peers[:, place] = np.where(near > 0, len(ordered) - ordered.searchsorted(near), ordered.searchsorted(near))
        rare: Bools = known & (peers <= np.maximum(3, 0.04 * known.sum(0)))
        return rare

    def remoteness(self) -> Floats:
        """The log of each song's distance in sound from the ten most like it, for lists that hold several tastes."""
        sound = self.deviations[:, : len(SOUND)]
        known, result = np.flatnonzero(~np.isnan(sound).all(1)), np.full(len(sound), np.nan)
        points = MixedPoints(np.nan_to_num(sound[known]))
        sample = np.random.default_rng(0).permutation(len(known))[:2_000]
        for part in np.array_split(np.arange(len(known)), len(known) // ROWS_AT_ONCE + 1) if len(known) > 10 else ():
            nearest = np.partition(points.costs(*points.at(part), sample), 10)[:, :11]
            result[known[part]] = np.log(nearest.mean(1) + 0.1)
        return result

    def traits(self, values: Floats, least: float) -> tuple[Trait, ...]:
        """Up to three features that lie `least` spreads or more from the typical, the furthest first."""
        far = np.abs(self.deviation(values)).tolist()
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
    return l2_normalize(np.sqrt(sum(of_genre[column] for column in place.reshape(len(rows), -1).T)))


def only_genres(catalog: Catalog, rows: Ints) -> list[str | None]:
    """For each song, a genre whose kind ("jazz" of "cool jazz") no other song has, if most songs have genres.

    A song that also has a genre which is common in the list gets none. Of several, the most widespread is named.
    """
    genres = [[genre for genre in own if genre] for own in catalog.genres[rows].tolist()]
    if sum(map(bool, genres)) < max(MIN_KNOWN, len(rows) / 2):
        return [None] * len(rows)
    words = {genre: catalog.genre_names[genre].casefold().split() for genre in set().union(*genres)}
    songs_with = Counter(word for own in genres for word in {word for genre in own for word in words[genre]})
    widespread, found = np.bincount(catalog.genres.ravel()), list[str | None]()
    for own in genres:
        songs_of_kind = {genre: songs_with[words[genre][-1]] for genre in own}
        alone = [
            genre
            for genre in own
            if songs_of_kind[genre] == 1 and max(songs_of_kind.values()) <= max(2, 0.01 * len(rows))
        ]
        found.append(catalog.genre_names[max(alone, key=lambda genre: widespread[genre])] if alone else None)
    return found
