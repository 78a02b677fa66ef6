"""Features for what a member plays next."""

import math

import numpy as np

from recommender.arrays import Bools, Floats, Ints, group_sums, index_of, mask
from recommender.data.history import HOUR, SESSION_GAP
from recommender.data.profile import time_of_day_similarity
from recommender.query import Query
from recommender.ranking.features.common import FeatureColumns, FeatureMatrix, content_features, log_scaled
from recommender.retrieval.context import AHEAD
from recommender.retrieval.next_track import RECENT, NextTrackRetriever

SHARPNESS = np.array([2, 3, 2], np.float32)[:, None, None]  # of the three "like_" features
HABIT_PLAYS = 4000  # the latest plays, searched for when a song is played and for what follows an artist

FIXED_WEIGHTS = {
    "after.next": 0.15,
    "after.soon": 0.1,
    "after.run": 0.35,
    "together.near": 0.5,
    "together.adjacent": 0.3,
    "together.follows": 0.4,
    "together.artist": 0.3,
    "favourite.30": 0.1,
    "favourite.300": 0.3,
    "favourite.3000": 0.25,
    "hour.keeps": 0.1,
    "artist.30": 0.2,
    "artist.3000": -0.1,
    "artist.last": 0.2,
    "artist.streak": 1.0,
    "artist.window": 0.05,
    "similar.related": 0.5,
    "similar.genres": 0.2,
    "similar.sound": 0.2,
    "popular.catalog": 0.1,
    "like_since": 1.5,
    "plays_since": 0.05,
    "this_session": -0.5,
}


def features(query: Query, n: int) -> FeatureMatrix:
    """The candidates for a list of n, with their features. The member must have at least one play."""
    retriever = NextTrackRetriever(query)
    rows = retriever.candidates(n)
    # Heard songs go first, so that their own features can be short columns.
    song = index_of(rows, query.profile.rows)
    rows, heard = rows[(song < 0).argsort(kind="stable")], song[song >= 0]

    def columns() -> FeatureColumns:
        return {
            **_heard_song_features(retriever, heard),
            **_artist_features(retriever, rows),
            **content_features(retriever.content, rows),
            "together.adjacent": log_scaled(retriever.adjacent.at(rows), 0.005),
            "together.follows": log_scaled(retriever.follows.at(rows), 0.02),
            **_session_features(retriever),
        }

    return FeatureMatrix(rows, columns)


def _heard_song_features(retriever: NextTrackRetriever, songs: Ints) -> FeatureColumns:
    """The member's history with some songs, given as indices into the profile."""
    query, profile, n = retriever.query, retriever.profile, len(retriever.profile)
    now = int(profile.history.ended[-1]) if query.in_session else query.at
    votes = log_scaled(np.array([votes.take(songs) for votes in retriever.votes.values()]), 0.02)
    keeps = log_scaled(np.array([keeps.take(songs) for keeps in retriever.keeps.values()]), 0.2)
    last = profile.last.take(songs)
    own = np.log([n - last, n - profile.first.take(songs), profile.plays.take(songs)], dtype=np.float32)

    # Songs of one shuffled playlist have similar last plays, first plays and play counts. The "like_" features
    # compare each candidate with the latest songs on those three.
    recent = profile.song[-RECENT:]
    replayed, log_gaps = _replay_gaps(retriever)
    of_recent = np.array([log_gaps, *np.log([n - profile.first.take(recent), profile.plays.take(recent)])], np.float32)
    similarity = np.exp(-SHARPNESS * abs(own[:, None] - of_recent[:, :, None]))
    similarity[0] *= replayed[:, None]
    weights = (retriever.recent_weights * query.in_session).astype(np.float32)
    near_per_play = retriever.votes["together.near"].take(songs) / (retriever.decayed_plays.take(songs) + 1)
    return {
        **dict(zip(retriever.votes, votes, strict=True)),
        **{f"favourite.{half_life}": values for half_life, values in zip(retriever.keeps, keeps, strict=True)},
        **dict(zip(("plays_since", "known_for", "plays"), own, strict=True)),
        **dict(zip(("like_since", "like_known_for", "like_plays"), weights @ similarity, strict=True)),
        **_timing_features(retriever, songs, now),
        "together.lift": log_scaled(near_per_play, 0.01),
        "heard": np.ones(len(songs)),
        "keep_rate": retriever.keep_rate.take(songs),
        "last_kept": profile.kept.take(last),
        "time_since": log_scaled(now - profile.history.ended.take(last), 600),
        "this_session": last >= retriever.context.session_start,
        **_repeat_features(retriever, songs),
    }


def _repeat_features(retriever: NextTrackRetriever, songs: Ints) -> FeatureColumns:
    """Whether the member plays these songs again and again, and whether they last came in a run by their artist."""
    profile, count = retriever.profile, len(retriever.profile.rows)
    played = profile.song[-HABIT_PLAYS:]
    looped = (played[1:] == played[:-1]).nonzero()[0] + 1 - len(played)
    loops = group_sums(played.take(looped), profile.decay(1000).take(looped), count)
    session_plays = group_sums(profile.song[retriever.context.session_start :], None, count)
    before = profile.song.take(profile.last.take(songs) - 1, mode="clip")
    return {
        "loops": log_scaled(loops.take(songs), 0.3),
        "session_plays": log_scaled(session_plays.take(songs), 1),
        "in_artist_run": profile.artist.take(before) == profile.artist.take(songs),
    }


def _timing_features(retriever: NextTrackRetriever, songs: Ints, now: int) -> FeatureColumns:
    """How often the member keeps these songs at this time of day, at the start of a session, and after a skip."""
    profile, ended = retriever.profile, retriever.profile.history.ended
    start = max(len(profile) - HABIT_PLAYS, 0)
    plays = start + (mask(songs, len(profile.rows)).take(profile.song[start:]) & profile.kept[start:]).nonzero()[0]
    song, recency, at = profile.song.take(plays), retriever.context.recency.take(plays), ended.take(plays)
    before, age = np.maximum(plays - 1, 0), now - at

    def total(per_play: Floats | Bools) -> Floats:
        return group_sums(song, recency * per_play, len(profile.rows)).take(songs)

    return {
        "hour.keeps": log_scaled(total(time_of_day_similarity(age) * (age > 6 * HOUR)), 0.05),
        "opens": log_scaled(total(at - ended.take(before) > SESSION_GAP), 0.1),
        "ends_skipping": log_scaled(total(~profile.kept.take(before)), 0.1),
    }


def _artist_features(retriever: NextTrackRetriever, rows: Ints) -> FeatureColumns:
    """The member's history with each candidate's artist, and how often that artist follows the last one played."""
    query, profile = retriever.query, retriever.profile
    artist = index_of(query.corpus.catalog.artist.take(rows), profile.artists)
    played = profile.artist.take(profile.song[-HABIT_PLAYS:])
    earlier = (played[:-3] == played[-1]).nonzero()[0]
    weights = retriever.context.recency[-len(played) :].take(earlier)
    weights *= query.in_session / (weights.sum() + 0.1)
    follows = group_sums(played.take(earlier[:, None] + AHEAD[:3]).ravel(), weights.repeat(3), len(profile.artists))
    by_artist = {
        **{f"artist.{half_life}": keeps / 6 for half_life, keeps in retriever.artist_keeps.items()},
        "artist.window": retriever.artist_mood,
        "artist.near": profile.by_artist(retriever.votes["together.near"]),
        "artist.follows": follows,
    }
    values = log_scaled(np.array(list(by_artist.values())).take(artist, axis=1) * (artist >= 0), 0.05)
    is_last = (artist == played[-1]) & query.in_session
    return {
        **dict(zip(by_artist, values, strict=True)),
        "artist.last": is_last,
        "artist.streak": is_last & (played[-2:][0] == played[-1]),
    }


def _session_features(retriever: NextTrackRetriever) -> FeatureColumns:
    """Features shared by all candidates: whether the member is skipping, shuffling, or playing new songs."""
    profile, weights = retriever.profile, retriever.recent_weights
    plays, in_order = np.log(profile.plays.take(profile.song[-RECENT:])), retriever.context.in_order()
    replayed, log_gaps = _replay_gaps(retriever)
    artists = profile.artist.take(profile.song[-201:])
    same_artist = artists[1:] == artists[:-1]
    return {
        "in_session": retriever.query.in_session,
        "session_length": math.log1p(len(profile) - retriever.context.session_start),
        "history_length": math.log(len(profile)),
        "kept_last": profile.kept[-1],
        "kept_lately": profile.kept[-RECENT:] @ weights,
        "plays_of_last": plays[-1],
        "plays_of_recent": plays @ weights,
        "new_lately": ~replayed @ weights,
        "gaps_lately": log_gaps * replayed @ weights,
        **{f"in_order_{span}": np.count_nonzero(in_order < span) / span for span in (1, 5, 30)},
        **{f"same_artist_{span}": np.count_nonzero(same_artist[-span:]) / span for span in (1, 10, 200)},
    }


def _replay_gaps(retriever: NextTrackRetriever) -> tuple[Bools, Floats]:
    """For each of the latest songs: whether it had been played before, and the log of how many plays before."""
    profile = retriever.profile
    last = profile.last.take(profile.song[-RECENT:])
    previous = retriever.context.previous.take(len(profile) - 1 - last)
    return previous >= 0, np.log(last - previous)
