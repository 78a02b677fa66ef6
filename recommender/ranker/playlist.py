"""Candidates and features for continuing a list of songs."""

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import Floats, Ints, Lists, Scores, distinct, numbered, picked, places, sums
from recommender.query import Query
from recommender.ranker.candidates import Candidates, damped
from recommender.ranker.likeness import Likeness
from recommender.vectors import unit

MOST_GIVEN = 100
NEIGHBOURS = 400
NEARBY = np.array([-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6])

FIXED_WEIGHTS = {
    "together.songs": 0.2,
    "together.blend": 0.3,
    "together.lift": 0.5,
    "together.nearby": 0.3,
    "together.vector": 1.5,
    "together.artists": 0.2,
    "artist.given": 0.8,
    "similar.related": 0.6,
    "similar.genre": 0.5,
    "similar.genres": 0.5,
    "similar.sound": 0.3,
    "popular.fans": 0.3,
    "popular.catalog": 0.3,
    "share_of_artist": 0.3,
}


def candidates(query: Query, n: int) -> Candidates:
    corpus, catalog = query.corpus, query.corpus.catalog
    given = Scores.tally(query.given[:: len(query.given) // MOST_GIVEN + 1])
    likeness = Likeness(query, given)
    vectors = corpus.vectors.of(given.rows)
    centre = vectors.sum(0) / max(len(given), 1)

    neighbours, weights = _neighbours(query, given, likeness.artists, unit(centre))
    songs = _votes(corpus.baskets.songs, neighbours, weights)
    artists = corpus.baskets.artists.spread(Scores(neighbours, weights["blend"]))
    rows = distinct(
        query.some_of(songs["blend"] * (corpus.fans(songs["blend"].rows) + 5) ** -0.2, 400 + 2 * n),
        query.some_of(corpus.songs_by(likeness.artists, 15 + 150 // max(len(likeness.artists), 1)), 400),
        query.some_of(corpus.songs_by(artists.top(60), 5), 300),
        likeness.candidates(50),
    )

    place, artist = places(rows, songs["blend"].rows), catalog.artist.take(rows)
    closeness = vectors @ corpus.vectors.of(rows).T
    features: dict[str, ArrayLike] = {
        f"together.{name}": damped(picked(votes.values, place), 0.003) for name, votes in songs.items()
    }
    features |= likeness.features(rows) | {
        "together.lift": picked(songs["even"].values, place)
        * len(neighbours)
        / (corpus.baskets.holding.sizes(rows) + 1),
        "together.artists": damped(artists.at(artist), 0.005),
        "together.nearby": damped(corpus.baskets.beside(given, NEARBY, 1 / (2 + abs(NEARBY))).at(rows), 0.005),
        "together.vector": closeness.sum(0) / max(len(given), 1),
        "together.nearest": closeness.max(0, initial=0),
        "together.own_vector": corpus.vectors.of_songs(rows) @ unit(corpus.vectors.of_songs(given.rows).sum(0)),
        "artist.given": np.log1p(likeness.artists.at(artist) * len(given)),
        "artist.share": likeness.artists.at(artist),
        "artist_baskets": np.log1p(corpus.baskets.featuring.sizes(artist)),
        "given": np.log1p(len(given)),
        "given_artists": len(likeness.artists) / max(len(given), 1),
        "given_fans": np.log1p(corpus.fans(given.rows)) @ likeness.songs.values,
        "given_artist_fans": np.log1p(corpus.artist_fans(likeness.artists.rows)) @ likeness.artists.values,
        "given_coherence": np.linalg.norm(centre),
        "neighbours": -np.log((weights["blend"] ** 2).sum() + 1e-3),
    }
    return Candidates(rows, features)


def _neighbours(query: Query, songs: Scores, artists: Scores, direction: Floats) -> tuple[Ints, dict[str, Floats]]:
    """The baskets most like the given songs, and several ways of weighting them that each sum to 1."""
    baskets = query.corpus.baskets
    by_song = baskets.likeness(songs)
    by_artist = baskets.artist_likeness(Scores(artists.rows, artists.values**0.7))
    by_song, by_artist = (scores * (1 / scores.values.max(initial=1e-9)) for scores in (by_song, by_artist))
    nearest = (by_song + by_artist).top(NEIGHBOURS)
    by_vector = np.exp(query.corpus.vectors.baskets[nearest.rows] @ direction)
    weights = {
        "songs": by_song.at(nearest.rows) ** 3,
        "by_artists": by_artist.at(nearest.rows) ** 4,
        "direction": by_vector**8,
        "blend": by_vector**5 * nearest.values**2,
        "short": nearest.values**2 / (baskets.sizes[nearest.rows] + 10),
        "even": np.ones(len(nearest)),
    }
    return nearest.rows, {name: weight / (weight.sum() or 1) for name, weight in weights.items()}


def _votes(lists: Lists, baskets: Ints, weights: dict[str, Floats]) -> dict[str, Scores]:
    """For each weighting of the baskets, the summed weight of those that hold each item."""
    held, sizes = lists.gather(baskets)
    items, place = numbered(held)
    return {name: Scores(items, sums(place, np.repeat(weight, sizes), len(items))) for name, weight in weights.items()}
