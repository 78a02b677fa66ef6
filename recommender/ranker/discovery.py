"""Candidates and features for songs that a member has never played."""

import numpy as np

from recommender.arrays import Floats, Ints, Scores, distinct, picked, places, sums, within
from recommender.history import DAY
from recommender.profile import Profile
from recommender.query import Query
from recommender.ranker.candidates import Candidates, Features, damped
from recommender.ranker.likeness import Likeness

MOST_SEEDS = 1000

FIXED_WEIGHTS = {
    "artist.lately": 0.1,
    "artist.explored": 0.4,
    "artist_keep_rate": 0.3,
    "artist_covered": 0.6,
    "artist_fans": -0.2,
    "listeners.close": 0.3,
    "listeners.lately": 0.15,
    "together.adjacent": 0.5,
    "together.artist": 0.7,
    "similar.related": 0.8,
    "similar.genres": 0.1,
    "similar.sound": 0.2,
    "popular.fans": 0.1,
    "popular.catalog": 0.3,
    "version": -0.5,
    "newest_year": 0.5,
}


def candidates(query: Query, n: int) -> Candidates:
    corpus, catalog, profile = query.corpus, query.corpus.catalog, query.profile
    likeness, own = Likeness(query, query.taste), _artist_habits(profile)
    artists = Scores(profile.artists, own["artist.explored"] + np.sqrt(own["artist.lately"]) / 3)
    artists = (artists + Scores.tally(catalog.artist[query.liked])).top(100)

    adjacent = _adjacent(query)
    hits = query.unheard_by(artists, 30)
    hits *= (corpus.fame(hits.rows) + 0.3 + 10 * adjacent.at(hits.rows)) * (
        corpus.artist_fans(catalog.artist.take(hits.rows)) + 5
    ) ** -0.3
    strangers = adjacent[~within(catalog.artist.take(adjacent.rows), profile.artists)]
    rows = distinct(
        query.some_of(hits, 250 + 2 * n),
        query.some_of(adjacent, 200 + n),
        query.some_of(strangers, 40 + n),
        query.some_of(query.unheard_by(profile.favourite_artists(), 3), 80 + n),
        likeness.candidates(30 + n),
    )

    artist, pairs = places(catalog.artist.take(rows), profile.artists), corpus.listeners.of(rows, query.member)
    features: Features = {name: damped(picked(values, artist), 0.3) for name, values in own.items()}
    features |= (
        likeness.features(rows)
        | _years(query, rows)
        | {
            "listeners.close": damped(sums(pairs.song, query.closeness.take(pairs.member), len(rows)), 0.2),
            "listeners.lately": damped(
                sums(pairs.song, np.exp2(np.minimum(pairs.since - query.at, 0) / (21 * DAY)), len(rows)), 0.5
            ),
            "listeners.all": damped(sums(pairs.song, None, len(rows)), 1),
            "together.adjacent": damped(adjacent.at(rows), 0.03),
            "artist_covered": picked(profile.by_artist(corpus.fans(profile.rows)), artist)
            / (corpus.artist_fans(catalog.artist.take(rows)) + 1),
            "version": catalog.versions(rows, profile.rows),
        }
    )
    return Candidates(rows, features)


def _adjacent(query: Query) -> Scores:
    """Unheard songs that stand near the member's in other people's listening. Breadth counts for more than depth."""
    profile, corpus = query.profile, query.corpus
    own = Scores(profile.rows, profile.favourites(2000).values ** 0.25 + profile.fading(1000).take(profile.first) / 2)
    shared = corpus.fans(profile.rows) + (profile.first >= len(profile) - 2000) > 1
    votes = corpus.adjacent.spread(own[shared].top(MOST_SEEDS) + Scores.tally(query.liked) * 3)
    return votes[query.unheard(votes.rows)]


def _years(query: Query, rows: Ints) -> Features:
    """Whether songs are as new as the newest that the member plays, or newer still."""
    year = query.corpus.catalog.year
    own = np.sort(year.take(query.profile.rows))
    own = own[: own.searchsorted(np.inf)]
    newest = own[len(own) * 49 // 50] if len(own) else np.inf
    return {"newest_year": year.take(rows) == newest, "later_year": year.take(rows) > newest}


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
