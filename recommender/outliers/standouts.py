"""Scores for how far each song stands out, and the reasons."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.catalog import SOUND
from recommender.corpus import Corpus
from recommender.outliers.company import all_music, company_vectors, density, independent_baskets, lift
from recommender.outliers.prototypes import prototype_costs
from recommender.outliers.traits import (
    FEATURES,
    FEWEST_KNOWN,
    LIVENESS,
    MIDDLE,
    SPREAD,
    Profile,
    Trait,
    broken,
    genre_vectors,
    median,
    only_genres,
)

# Each sign's weight with no playlists or sessions to go by, and with plenty.
WEIGHTS = {
    "song lift": (0, 0.5),
    "artist lift": (0.1, 0.5),
    "isolation": (0.3, 2.3),
    "commonness": (0.6, 1.7),
    "sound": (0.75, 0.3),
    "remote sound": (2, 1),
    "year": (1.1, 0.05),
    "genre": (1.6, 0.05),
    "artist": (3.2, 1.7),
}
PLENTY = 300  # baskets that hold the list's typical artist
# These signs suppose one theme, and set it against all music. In a whole history they would mark hits and minority
# tastes, so beyond THEMED_LENGTH they fade, and the distance from the nearest songs takes over.
OF_A_THEME = ("song lift", "artist lift", "commonness", "sound", "year")
THEMED_LENGTH = 100
UNUSUAL = 2  # spreads from the typical value
APART = 2.5  # how many times emptier it is around the song than around the typical one


class OutlierMethod(StrEnum):
    COMPANY = "company"
    K_PROTOTYPES = "k-prototypes"


class Standout(NamedTuple):
    song: int
    score: float
    percentile: float
    """The share of the other songs that stand out less, from 0 to 100."""
    traits: tuple[Trait, ...]
    only_genre: str | None
    """No other song of the list is known to be of this genre."""
    only_of_artist: bool
    """Most songs of the list share an artist with another, and this one does not."""
    apart: bool
    """It rarely keeps company with the others, in playlists and sessions."""
    broken: bool
    """Its audio features are impossible, such as 0 bpm, and were ignored."""

    @property
    def explained(self) -> bool:
        return bool(self.traits or self.only_genre or self.only_of_artist or self.apart)


def signs(corpus: Corpus, rows: Ints, member: int | None = None) -> dict[str, Floats]:
    """For distinct songs, each sign of standing out. It is 0 for the typical song, and wherever nothing is known."""
    catalog, baskets = corpus.catalog, corpus.baskets
    artists, profile, usable = catalog.artist[rows], Profile(catalog, rows), independent_baskets(corpus, rows, member)
    # Much of being far from the list is being far from all music, which says less about this list.
    distance = np.log1p(profile.deviations**2 / 3) - 0.7 * np.log1p(((profile.values - MIDDLE) / SPREAD) ** 2 / 3)
    distance[:, LIVENESS] = 0
    sound = distance[:, : len(SOUND)]
    vectors = company_vectors(corpus, rows)
    found = {
        "song lift": -lift(baskets.holding, rows, baskets.sizes, usable),
        "artist lift": np.where(artists > 0, -lift(baskets.featuring, artists, baskets.sizes, usable), np.nan),
        "isolation": -density(vectors),
        "commonness": density(vectors, all_music(corpus)),
        "sound": np.nansum(sound - median(sound), axis=1),
        "remote sound": profile.remoteness(),
        "year": distance[:, FEATURES.index("year")],
        "genre": -density(genre_vectors(catalog, rows)),
        "artist": np.where(artists > 0, 1 / np.bincount(artists)[artists], np.nan),
    }
    return {name: np.nan_to_num(sign - median(sign)) for name, sign in found.items()}


def oddness(corpus: Corpus, rows: Ints, method: OutlierMethod, k: int | None, member: int | None) -> Floats:
    """One score for each row. A repeated song counts once, and does not keep itself company."""
    if not len(rows):
        return np.zeros(0)
    rows, place = np.unique(rows, return_inverse=True)
    if OutlierMethod(method) is OutlierMethod.K_PROTOTYPES:
        return prototype_costs(corpus.catalog, rows, k)[place]
    evidence = np.log1p(np.median(corpus.baskets.featuring.sizes(corpus.catalog.artist[rows]))) / np.log(PLENTY)
    themed = min(1, THEMED_LENGTH / len(rows))
    shares, scores = dict.fromkeys(OF_A_THEME, themed) | {"remote sound": 1 - themed}, np.zeros(len(rows))
    for name, sign in signs(corpus, rows, member).items():
        scores += sign * np.interp(evidence, (0, 1), WEIGHTS[name]) * shares.get(name, 1)
    return scores[place]


def standouts(corpus: Corpus, rows: Ints, method: OutlierMethod, k: int | None, member: int | None) -> list[Standout]:
    """Each distinct song, from the oddest down, and then those with broken data."""
    if not len(rows):
        return []
    catalog, rows = corpus.catalog, np.unique(rows)
    scores = oddness(corpus, rows, method, k, member)
    percentiles = 100 * np.sort(scores).searchsorted(scores - 1e-9) / max(len(rows) - 1, 1)
    profile, genres, artists = Profile(catalog, rows), only_genres(catalog, rows), catalog.artist[rows]
    single = (np.bincount(artists)[artists] == 1) & (artists > 0)
    single &= len(rows) >= FEWEST_KNOWN and single.mean() <= 0.25
    close = np.expm1(density(company_vectors(corpus, rows)))  # 0 among unrelated songs
    failed, unusual = broken(catalog, rows), np.abs(profile.deviations) >= UNUSUAL
    if member is not None:  # a trait that a whole corner of their taste shares is no reason
        unusual &= profile.rare()
    unusual_values, has_traits = np.where(unusual, profile.values, np.nan), unusual.sum(1) > 0
    apart = close < median(close) / APART if median(close) > 0 else np.zeros(len(rows), bool)
    return [
        Standout(
            int(catalog.ids[rows[place]]),
            float(scores[place]),
            float(percentiles[place]),
            profile.traits(unusual_values[place], UNUSUAL) if has_traits[place] else (),
            genres[place],
            bool(single[place]),
            bool(apart[place]),
            bool(failed[place]),
        )
        for place in np.lexsort((-scores, failed)).tolist()
    ]
