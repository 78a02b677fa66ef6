"""Candidates and features for songs that a member has never played."""

import numpy as np

from recommender.arrays import NO_ROWS, Floats, Ints, Scores, distinct, picked, places, sums, within
from recommender.history import DAY
from recommender.profile import Profile
from recommender.query import Query
from recommender.ranker.candidates import Candidates, Features, damped
from recommender.ranker.likeness import Likeness

MOST_SEEDS = 1000
NEW_FINDS = 2000  # plays; a song first heard in those may be missing from the fit's counts
FEW_ADJACENT = 150
FAINTEST = 0.005  # of the votes that count

FIXED_WEIGHTS = {
    "artist.lately": 0.1,
    "artist.explored": 0.4,
    "artist_keep_rate": 0.3,
    "artist_covered": 0.4,
    "artist_fans": -0.2,
    "listeners.close": 0.3,
    "listeners.lately": 0.2,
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
    adjacent = _adjacent(query)
    votes = adjacent.dense(len(catalog))
    rows = _proposed(query, own, adjacent, votes, likeness, n)

    artists, pairs = catalog.artist.take(rows), corpus.listeners.of(rows, query.member)
    artist = places(artists, profile.artists)
    fresh = np.exp2(np.minimum(pairs.since - query.at, 0).astype(np.float32) / (21 * DAY))
    features: Features = {
        **{name: damped(picked(values, artist), 0.3) for name, values in own.items()},
        "listeners.close": damped(sums(pairs.song, query.closeness.take(pairs.member), len(rows)), 0.2),
        "listeners.lately": damped(sums(pairs.song, fresh, len(rows)), 0.5),
        "together.adjacent": damped(votes.take(rows), 0.03),
        "artist_covered": picked(profile.by_artist(corpus.fans(profile.rows)), artist)
        / (corpus.artist_fans(artists) + 1),
        "version": catalog.versions(rows, profile.rows),
    }
    return Candidates(rows, features | likeness.features(rows) | _years(query, rows))


def _proposed(
    query: Query, habits: dict[str, Floats], adjacent: Scores, votes: Floats, likeness: Likeness, n: int
) -> Ints:
    corpus, artist, profile = query.corpus, query.corpus.catalog.artist, query.profile
    artists = Scores(profile.artists, habits["artist.explored"] + np.sqrt(habits["artist.lately"]) / 3)
    hits = query.unheard_by((artists + Scores.tally(artist[query.liked])).some(80), 25)
    renown = corpus.fame(hits.rows) + 0.3 + 10 * votes.take(hits.rows)
    hits *= renown * (corpus.artist_fans(artist.take(hits.rows)) + 5) ** -0.3
    found = [query.some_of(hits, 280 + 2 * n), query.some_of(adjacent, 200 + n)]
    if query.has_quota:
        strangers = adjacent[~within(artist.take(adjacent.rows), profile.artists)]
        deep_cuts = query.unheard_by(profile.favourite_artists(), 10)
        for songs in (strangers * (corpus.fans(strangers.rows) + 3) ** -0.5, deep_cuts):
            found.append(query.some_of(songs, 200 + n))
    thin = len(found[1]) < FEW_ADJACENT
    if thin:  # unlike adjacent songs, this follows what has been played since the fit
        borrowed = np.concatenate([NO_ROWS, *(other.songs[-500:] for other in query.nearest_histories(12))])
        found.append(query.some_of(Scores.tally(borrowed), 80 + n))
    if thin or query.has_quota or len(likeness.related):
        found.append(likeness.candidates(30 + n))
    return distinct(*found)


def _adjacent(query: Query) -> Scores:
    """Unheard songs that stand near the member's in other people's listening. Breadth counts for more than depth."""
    profile, corpus = query.profile, query.corpus
    weights = np.sqrt(np.sqrt(profile.favourites(3000).values)) + profile.fading(1000).take(profile.first) / 2
    # A song that nobody else keeps stands only beside the member's own.
    shared = corpus.fans(profile.rows) + (profile.first >= len(profile) - NEW_FINDS) > 1
    seeds = Scores(profile.rows, weights)[shared].some(MOST_SEEDS) + Scores.tally(query.liked) * 3
    votes = corpus.adjacent.spread(seeds)
    return votes[(votes.values > FAINTEST) & query.unheard(votes.rows)]


def _years(query: Query, rows: Ints) -> Features:
    """Whether songs are as new as the newest that the member plays, or newer still."""
    year = query.corpus.catalog.year
    own = np.sort(year.take(query.profile.rows))
    own = own[: own.searchsorted(np.inf)]  # the unknown sort last
    newest = own[len(own) * 49 // 50] if len(own) else np.inf  # not the very newest, which may be a wrong date
    return {"newest_year": year.take(rows) == newest, "later_year": year.take(rows) > newest}


def _artist_habits(profile: Profile) -> dict[str, Floats]:
    """How the member has treated each artist. Time stops at the last play, so that a break fades nothing."""
    ended = profile.history.ended
    lately = slice(ended.searchsorted(ended[-1] - 20 * DAY) if len(ended) else 0, None)
    keeps = np.exp2((ended[lately] - ended[-1:]).astype(np.float32) / (3 * DAY)) * profile.kept[lately]
    # Finding ten songs on ten occasions says more about the next find than playing one album once.
    stretch = np.minimum((ended[-1:] - ended.take(profile.first)) // (3 * DAY), 300)
    stretch, artist = np.divmod(distinct(stretch * len(profile.artists) + profile.artist), len(profile.artists))
    return {
        "artist.lately": profile.by_artist(sums(profile.song[lately], keeps, len(profile.rows))),
        "artist.explored": sums(artist, np.exp2(-stretch / 30), len(profile.artists)),
        "artist_keep_rate": profile.by_artist(profile.by_song(profile.kept)) / profile.by_artist(profile.plays),
    }
