"""Candidates and features for songs that a member has never played."""

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import Floats, Ints, Scores, distinct, picked, places, sums
from recommender.history import DAY
from recommender.profile import Profile
from recommender.query import Query
from recommender.ranker.candidates import Candidates, damped
from recommender.ranker.likeness import Likeness

NEIGHBOURS = 200

FIXED_WEIGHTS = {
    "artist.lately": 0.15,
    "artist.songs": 0.2,
    "artist.explored": 0.45,
    "artist_skips": -0.15,
    "listeners.close": 0.2,
    "listeners.fresh": 0.2,
    "together.songs": 0.25,
    "together.artists": 0.15,
    "together.artist": 0.4,
    "similar.related": 0.8,
    "similar.genre": 0.3,
    "similar.sound": 0.2,
    "popular.fans": 0.3,
    "popular.catalog": 0.3,
    "share_of_artist": 0.2,
}


def candidates(query: Query, n: int) -> Candidates:
    corpus, catalog, profile, circle = query.corpus, query.corpus.catalog, query.profile, query.circle
    baskets, likeness = corpus.baskets, Likeness(query, query.taste)
    own = _artist_habits(profile)
    artists = Scores(profile.artists, own["artist.explored"] + np.sqrt(own["artist.plays"]) / 3)
    artists = (artists + Scores.tally(catalog.artist[query.liked])).top(120)

    by_songs = _votes(query, baskets.likeness(query.taste, query.member, 50))
    by_artists = _votes(query, baskets.artist_likeness(artists[:80], query.member, 150))
    closeness, keeps = circle.closeness[circle.member] + 0.1, np.sqrt(circle.keeps)
    close = circle.total(keeps * closeness**2)
    fresh = circle.total(keeps * closeness * np.exp2(-circle.days_known / 14))
    hits = corpus.songs_by(artists, 40)
    hits *= (corpus.fame(hits.rows) + 0.3) * (corpus.artist_fans(catalog.artist[hits.rows]) + 5) ** -0.3
    heard_of = (close + fresh) * (artists.at(catalog.artist[circle.rows]) + 0.3)
    strangers = by_songs[places(catalog.artist[by_songs.rows], profile.artists) < 0]
    rows = distinct(
        query.best(hits, 300 + 2 * n).rows,
        *(query.best(source, 100 + n).rows for source in (heard_of, by_songs, by_artists, strangers)),
        likeness.candidates(50 + n),
    )

    artist = places(catalog.artist[rows], profile.artists)
    features: dict[str, ArrayLike] = {name: damped(picked(values, artist), 0.3) for name, values in own.items()}
    features |= likeness.features(rows) | {
        "listeners.close": damped(close.at(rows), 0.2),
        "listeners.fresh": damped(fresh.at(rows), 0.2),
        "together.songs": damped(by_songs.at(rows), 0.003),
        "together.artists": damped(by_artists.at(rows), 0.003),
        "popular.baskets": np.log1p(baskets.holding.sizes(rows)),
        "artist_covered": picked(profile.by_artist(corpus.fans(profile.rows)), artist)
        / (corpus.artist_fans(catalog.artist[rows]) + 1),
    }
    return Candidates(rows, features)


def _artist_habits(profile: Profile) -> dict[str, Floats]:
    """How the member has treated each artist. Time stops at the last play, so that a break fades nothing."""
    ended = profile.history.ended
    days = (ended[-1:] - ended).astype(np.float32) / DAY
    slow = np.exp2(-days / 120)
    # Finding ten songs on ten occasions says more about the next find than playing one album once.
    stretch = (days[profile.first] // 3).astype(np.int64)
    finds: Ints = np.unique(stretch << 32 | profile.artist)
    return {
        "artist.lately": profile.by_artist(profile.by_song(np.exp2(-days / 3) * profile.kept)),
        "artist.plays": profile.by_artist(profile.by_song(slow * profile.kept)),
        "artist.songs": profile.by_artist(None),
        "artist.explored": sums(finds & 0xFFFFFFFF, np.exp2(-(finds >> 32) / 30), len(profile.artists)),
        "artist_skips": profile.by_artist(profile.by_song(slow * ~profile.kept)),
    }


def _votes(query: Query, baskets: Scores) -> Scores:
    """The songs of the nearest baskets."""
    nearest = baskets.top(NEIGHBOURS)
    return query.corpus.baskets.songs.spread((nearest * nearest.values).shares())
