"""Outlier scores for the songs of a list, with reasons."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.data.catalog import SOUND
from recommender.data.corpus import Corpus
from recommender.taste.artists import real_artists
from recommender.taste.cooccurrence import background_embeddings, density, independent_baskets, lift, song_embeddings
from recommender.taste.prototypes import prototype_costs
from recommender.taste.traits import (
    FEATURES,
    LIVENESS,
    MIDDLE,
    MIN_KNOWN,
    SPREAD,
    FeatureStats,
    Trait,
    genre_vectors,
    median,
    only_genres,
)

# Each signal's weight with no baskets as evidence, and with ENOUGH_BASKETS.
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
ENOUGH_BASKETS = 300  # baskets that hold the list's typical artist
# These signals assume that the list has one theme. In a whole history they would flag hits and minority
# tastes, so above THEMED_LENGTH songs their weight moves to the distance from the nearest songs.
SINGLE_THEME_SIGNALS = ("song lift", "artist lift", "commonness", "sound", "year")
THEMED_LENGTH = 100
UNUSUAL = 2  # spreads from the typical value
APART = 2.5  # a song is apart when the median density is this many times its own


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
    """It rarely co-occurs with the others in playlists and sessions."""
    broken: bool
    """Its audio features are impossible, such as 0 bpm, and were ignored."""

    @property
    def explained(self) -> bool:
        return bool(self.traits or self.only_genre or self.only_of_artist or self.apart)


def outlier_signals(corpus: Corpus, rows: Ints, member: int | None = None) -> dict[str, Floats]:
    """Each outlier signal for some distinct songs. It is 0 for the median song, and where nothing is known."""
    catalog, baskets = corpus.catalog, corpus.baskets
    artists, stats, usable = (
        catalog.artist[rows],
        FeatureStats(catalog, rows),
        independent_baskets(corpus, rows, member),
    )
    # Discount the distance from music in general, which says little about this list.
    distance = np.log1p(stats.deviations**2 / 3) - 0.7 * np.log1p(((stats.values - MIDDLE) / SPREAD) ** 2 / 3)
    distance[:, LIVENESS] = 0
    sound = distance[:, : len(SOUND)]
    vectors = song_embeddings(corpus, rows)
    found = {
        "song lift": -lift(baskets.by_song, rows, baskets.sizes, usable),
        "artist lift": np.where(artists > 0, -lift(baskets.by_artist, artists, baskets.sizes, usable), np.nan),
        "isolation": -density(vectors),
        "commonness": density(vectors, background_embeddings(corpus)),
        "sound": np.nansum(sound - median(sound), axis=1),
        "remote sound": stats.remoteness(),
        "year": distance[:, FEATURES.index("year")],
        "genre": -density(genre_vectors(catalog, rows)),
        "artist": np.where(artists > 0, 1 / np.bincount(artists)[artists], np.nan),
    }
    return {name: np.nan_to_num(signal - median(signal)) for name, signal in found.items()}


def oddness(corpus: Corpus, rows: Ints, method: OutlierMethod, k: int | None, member: int | None) -> Floats:
    """An outlier score for each row. A repeated song counts once."""
    if not len(rows):
        return np.zeros(0)
    rows, place = np.unique(rows, return_inverse=True)
    if OutlierMethod(method) is OutlierMethod.K_PROTOTYPES:
        return prototype_costs(corpus.catalog, rows, k)[place]
    evidence = np.log1p(np.median(corpus.baskets.by_artist.sizes(corpus.catalog.artist[rows]))) / np.log(ENOUGH_BASKETS)
    themed = min(1, THEMED_LENGTH / len(rows))
    shares, scores = dict.fromkeys(SINGLE_THEME_SIGNALS, themed) | {"remote sound": 1 - themed}, np.zeros(len(rows))
    for name, signal in outlier_signals(corpus, rows, member).items():
        scores += signal * np.interp(evidence, (0, 1), WEIGHTS[name]) * shares.get(name, 1)
    return scores[place]


def standouts(corpus: Corpus, rows: Ints, method: OutlierMethod, k: int | None, member: int | None) -> list[Standout]:
    """Each distinct song, from the oddest down, and then those with broken data."""
    if not len(rows):
        return []
    catalog, rows = corpus.catalog, np.unique(rows)
    scores = oddness(corpus, rows, method, k, member)
    percentiles = 100 * np.sort(scores).searchsorted(scores - 1e-9) / max(len(rows) - 1, 1)
    stats, genres, artists = FeatureStats(catalog, rows), only_genres(catalog, rows), real_artists(catalog, rows)
    single = (np.bincount(artists)[artists] == 1) & (artists > 0)
    single &= len(rows) >= MIN_KNOWN and single.mean() <= 0.25
    close = np.expm1(density(song_embeddings(corpus, rows)))  # 0 among unrelated songs
    failed, unusual = catalog.has_invalid_sound(rows), np.abs(stats.deviations) >= UNUSUAL
    if member is not None:  # in a member's history, a trait that many songs share is no reason
        unusual &= stats.rare()
    unusual_values, has_traits = np.where(unusual, stats.values, np.nan), unusual.sum(1) > 0
    apart = close < median(close) / APART if median(close) > 0 else np.zeros(len(rows), bool)
    return [
        Standout(
            int(catalog.ids[rows[place]]),
            float(scores[place]),
            float(percentiles[place]),
            stats.traits(unusual_values[place], UNUSUAL) if has_traits[place] else (),
            genres[place],
            bool(single[place]),
            bool(apart[place]),
            bool(failed[place]),
        )
        for place in np.lexsort((-scores, failed)).tolist()
    ]
