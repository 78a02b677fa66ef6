"""Candidates and features for continuing a list of songs."""

import numpy as np

from recommender.arrays import Ints, Scores, distinct, numbered, picked, places, sums
from recommender.query import Query
from recommender.ranker.candidates import Candidates, Features, damped
from recommender.ranker.likeness import Likeness
from recommender.vectors import unit

MOST_GIVEN = 100
NEIGHBOURS = 270
FEW_NEIGHBOURS = 100

FIXED_WEIGHTS = {
    "together.songs": 0.2,
    "together.blend": 0.3,
    "together.lift": 0.5,
    "together.adjacent": 0.3,
    "together.vector": 0.7,
    "together.artist": 0.8,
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
    alike, adjacent = likeness.candidates(50), corpus.adjacent.spread(given)
    neighbours = Neighbours(query, given, likeness.artists, alike)
    blend = neighbours.votes["blend"].some(1000 + 4 * n)
    artists = Scores.tally(catalog.artist.take(blend.rows), blend.values)
    rows = distinct(
        query.some_of(blend * (corpus.fans(blend.rows) + 5) ** -0.1, 200 + 3 * n // 2),
        query.some_of(corpus.songs_by(likeness.artists, 15 + 150 // max(len(likeness.artists), 1)), 400),
        query.some_of(corpus.songs_by(artists.some(60), 8), 150 + n // 2),
        query.some_of(adjacent, 100),
        alike,
    )

    artist = catalog.artist.take(rows)
    by_given_artist = likeness.artists.at(artist)
    features: Features = {
        "together.artists": damped(artists.at(artist), 0.005),
        "together.adjacent": damped(adjacent.at(rows), 0.005),
        "artist.given": damped(by_given_artist * len(given), 1),
        "artist.share": by_given_artist,
        "artist_baskets": damped(corpus.baskets.featuring.sizes(artist), 1),
        "given": np.log1p(len(given)),
        "given_artists": len(likeness.artists) / max(len(given), 1),
        "given_fans": np.log1p(corpus.fans(given.rows)) @ likeness.songs.values,
        "given_artist_fans": np.log1p(corpus.artist_fans(likeness.artists.rows)) @ likeness.artists.values,
    }
    return Candidates(rows, features | neighbours.features(rows) | likeness.features(rows))


class Neighbours:
    """The baskets most like some songs, and their votes."""

    def __init__(self, query: Query, songs: Scores, artists: Scores, alike: Ints) -> None:
        """`alike` are songs that resemble the given ones."""
        self.corpus, self.songs, baskets = query.corpus, songs, query.corpus.baskets
        by_song = _scaled(baskets.likeness(songs))
        by_artist = _scaled(baskets.artist_likeness(Scores(artists.rows, artists.values**0.7)))
        nearest = (by_song + by_artist).top(NEIGHBOURS)
        self.found = len(nearest)
        if (
            len(nearest) < FEW_NEIGHBOURS
        ):  # obscure songs borrow from the artists whom they keep company with or resemble
            kin = (
                baskets.artists.spread(nearest).top(40).shares()
                + Scores.tally(self.corpus.catalog.artist[alike]).shares()
            )
            nearest = (nearest + _scaled(baskets.artist_likeness(kin, limit=100)) * 0.5).top(NEIGHBOURS)

        self.centre = self.corpus.vectors.of(songs.rows).sum(0) / max(len(songs), 1)
        directions = self.corpus.vectors.baskets.take(nearest.rows, axis=0).astype(np.float32)
        weights = {
            "songs": by_song.at(nearest.rows) ** 3,
            "by_artists": by_artist.at(nearest.rows) ** 4,
            "blend": np.exp(5 * directions @ unit(self.centre)) * nearest.values**2,
        }
        weights = {name: weight / (weight.sum() or 1) for name, weight in weights.items()}
        self.direction = unit(weights["blend"].astype(np.float32) @ directions)
        self.evenness = -np.log((weights["blend"] ** 2).sum() + 1e-3)

        held, sizes = baskets.songs.gather(nearest.rows)
        rows, place = numbered(held)
        self.holders = sums(place, None, len(rows))
        self.votes = {name: Scores(rows, sums(place, w.repeat(sizes), len(rows))) for name, w in weights.items()}
        """For each weighting of the baskets, the share of the weight that holds each song."""

    def features(self, rows: Ints) -> Features:
        vectors, place = self.corpus.vectors, places(rows, self.votes["blend"].rows)
        own = unit(vectors.of_songs(self.songs.rows).sum(0))
        closeness = (vectors.of_songs(rows) @ np.array([self.centre, own, self.direction], np.float32).T).T
        return {
            **{f"together.{name}": damped(picked(votes.values, place), 0.003) for name, votes in self.votes.items()},
            **dict(zip(("together.vector", "together.own_vector", "together.direction"), closeness, strict=True)),
            "together.artist_direction": vectors.of_artists(self.corpus.catalog.artist.take(rows)) @ self.direction,
            "together.lift": picked(self.holders, place) / (self.corpus.baskets.holding.sizes(rows) + 1),
            "given_coherence": np.sqrt(self.centre @ self.centre),
            "neighbours": self.evenness,
            "own_neighbours": np.log1p(self.found),
        }


def _scaled(scores: Scores) -> Scores:
    return scores * (1 / float(scores.values.max(initial=1e-9)))
