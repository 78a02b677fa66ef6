"""Candidates and features for songs that a member has never played."""

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import NO_ROWS, Floats, Scores, distinct, picked, places, sums
from recommender.history import DAY
from recommender.profile import Profile
from recommender.query import Query
from recommender.ranker.candidates import Candidates, damped
from recommender.ranker.likeness import Likeness

NEIGHBOURS = 200
NEARBY = np.array([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])

FIXED_WEIGHTS = {
    "artist.lately": 0.1,
    "artist.explored": 0.4,
    "artist_keep_rate": 0.3,
    "artist_covered": 0.6,
    "artist_fans": -0.25,
    "listeners.close": 0.4,
    "listeners.lately": 0.15,
    "listeners.all": 0.2,
    "together.songs": 0.1,
    "together.artists": 0.1,
    "together.finds": 0.1,
    "together.artist": 0.7,
    "similar.related": 0.8,
    "similar.genres": 0.3,
    "similar.sound": 0.2,
    "popular.fans": 0.2,
    "popular.catalog": 0.3,
}


def candidates(query: Query, n: int) -> Candidates:
    corpus, catalog, profile = query.corpus, query.corpus.catalog, query.profile
    baskets, likeness = corpus.baskets, Likeness(query, query.taste)
    own = _artist_habits(profile)
    artists = Scores(profile.artists, own["artist.explored"] + np.sqrt(own["artist.lately"]) / 3)
    artists = (artists + Scores.tally(catalog.artist[query.liked])).top(120)

    by_songs = _votes(query, baskets.likeness(query.taste, query.member, 50))
    by_artists = _votes(query, baskets.artist_likeness(artists[:80], query.member, 150))
    finds = Scores(profile.rows, profile.fading(700)[profile.first] * (0.3 + profile.kept[profile.first])).top(150)
    beside_finds = baskets.beside(finds, NEARBY, 1 / (1 + abs(NEARBY)), query.member)
    hits = query.unheard_by(artists, 30)
    hits *= (corpus.fame(hits.rows) + 0.3) * (corpus.artist_fans(catalog.artist[hits.rows]) + 5) ** -0.3
    borrowed = Scores.tally(np.concatenate([NO_ROWS, *(other.songs[-500:] for other in query.nearest_histories(12))]))
    borrowed = Scores(borrowed.rows, np.sqrt(borrowed.values) * (artists.at(catalog.artist[borrowed.rows]) + 0.3))
    strangers = by_songs[places(catalog.artist[by_songs.rows], profile.artists) < 0]
    rows = distinct(
        query.some_of(hits, 300 + 2 * n),
        *(query.some_of(source, 80 + n) for source in (borrowed, by_songs, by_artists, beside_finds, strangers)),
        query.some_of(query.unheard_by(profile.favourite_artists(), 3), 80 + n),
        likeness.candidates(30 + n),
    )

    artist, pairs = places(catalog.artist[rows], profile.artists), corpus.listeners.of(rows, query.member)
    features: dict[str, ArrayLike] = {name: damped(picked(values, artist), 0.3) for name, values in own.items()}
    features |= likeness.features(rows) | {
        "listeners.close": damped(sums(pairs.song, query.closeness[pairs.member], len(rows)), 0.2),
        "listeners.lately": damped(
            sums(pairs.song, 0.5 ** ((query.at - pairs.since).clip(0) / (21 * DAY)), len(rows)), 0.5
        ),
        "listeners.all": np.log1p(sums(pairs.song, None, len(rows))),
        "together.songs": damped(by_songs.at(rows), 0.003),
        "together.artists": damped(by_artists.at(rows), 0.003),
        "together.finds": damped(beside_finds.at(rows), 0.02),
        "artist_covered": picked(profile.by_artist(corpus.fans(profile.rows)), artist)
        / (corpus.artist_fans(catalog.artist[rows]) + 1),
    }
    return Candidates(rows, features)


def _artist_habits(profile: Profile) -> dict[str, Floats]:
    """How the member has treated each artist. Time stops at the last play, so that a break fades nothing."""
    ended = profile.history.ended
    days = (ended[-1:] - ended).astype(np.float32) / DAY
    # Finding ten songs on ten occasions says more about the next find than playing one album once.
    stretch = np.minimum(days[profile.first] / 3, 300).astype(np.intp)
    stretch, artist = np.divmod(distinct(stretch * len(profile.artists) + profile.artist), len(profile.artists))
    return {
        "artist.lately": profile.by_artist(profile.by_song(np.exp2(-days / 3) * profile.kept)),
        "artist.explored": sums(artist, np.exp2(-stretch / 30), len(profile.artists)),
        "artist_keep_rate": profile.by_artist(profile.by_song(profile.kept)) / profile.by_artist(profile.plays),
    }


def _votes(query: Query, baskets: Scores) -> Scores:
    """The songs of the nearest baskets."""
    nearest = baskets.top(NEIGHBOURS)
    return query.corpus.baskets.songs.spread((nearest * nearest.values).shares())
