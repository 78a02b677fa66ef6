"""Candidates and features for what a member plays next."""

import math

import numpy as np

from recommender.arrays import Bools, Floats, Ints, Scores, distinct, mask, places, sums
from recommender.history import HOUR, SESSION_GAP
from recommender.profile import same_hour
from recommender.query import Query
from recommender.ranker.candidates import Candidates, Features, damped
from recommender.ranker.echoes import AHEAD, AHEAD_WEIGHTS, Echoes
from recommender.ranker.likeness import Likeness

RECENT = 10  # plays
RECENT_WEIGHTS = 1 / (1 + np.arange(RECENT)[::-1] / 3)
SHARPNESS = np.array([2, 3, 2], np.float32)[:, None, None]
HABIT_PLAYS = 4000  # that are searched for when a song is played, and for what follows an artist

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


def candidates(query: Query, n: int) -> Candidates:
    """Needs at least one play."""
    moment, profile = Moment(query), query.profile
    own = query.some_of(moment.likely(), 90 + 2 * n)
    found = [own, query.some_of(moment.follows, 10 + n // 2), query.some_of(moment.adjacent, 10 + n)]
    if query.has_quota or len(own) < 90:
        found += moment.new_songs(40 + 2 * n)
    rows = distinct(*found)
    song = places(rows, profile.rows)
    heard_first = (song < 0).argsort(kind="stable")
    rows, songs = rows.take(heard_first), song.compress(song >= 0)
    return Candidates(
        rows, moment.record(songs) | moment.artist_features(rows) | moment.outside_features(rows) | moment.state()
    )


class Moment:
    """The sums over a member's history that the features of one moment share."""

    def __init__(self, query: Query) -> None:
        self.query, self.profile = query, query.profile
        profile, history, n = self.profile, self.profile.history, len(self.profile)
        self.now = int(history.ended[-1]) if query.live else query.at
        self.echoes = Echoes(profile, query.live)
        self.recent = profile.song[-RECENT:]
        """The latest songs, as places in the profile."""
        self.recent_weights = RECENT_WEIGHTS[-n:] / RECENT_WEIGHTS[-n:].sum()
        if query.live:
            self.mood = Scores.tally(
                history.songs[-RECENT:], self.recent_weights * (0.4 + 0.6 * profile.kept[-RECENT:])
            )
        else:
            self.mood = Scores.tally(query.given).shares()
        self.likeness = Likeness(query, self.mood)

        last = profile.last.take(self.recent)
        previous = self.echoes.previous.take(n - 1 - last)
        self.returned = previous >= 0
        self.waited = np.log(last - previous)
        """For the recent songs that had been played before, the log of how many plays ago."""

        self.votes = self.echoes.scores()
        self.keeps = {half_life: profile.favourites(half_life).values for half_life in (30, 300, 3000)}
        self.presence = profile.by_song(profile.fading(3000))
        self.keep_rate = (self.keeps[3000] + self.keeps[300] + 0.2) / (self.presence + self.keeps[300] + 0.4)
        self.artist_keeps = {half_life: profile.by_artist(keeps) for half_life, keeps in self.keeps.items()}
        self.artist_mood = self.likeness.artists.at(profile.artists)

        self.adjacent = query.corpus.adjacent.spread(self.mood, 50)
        latest = Scores(history.songs[-2:], np.array([0.3, 1])[-n:] * query.live)
        self.follows = query.corpus.baskets.beside(latest, AHEAD[:6], AHEAD_WEIGHTS[:6], query.member)

    def likely(self) -> Scores:
        """A rough score for every song that the member has played."""
        profile, keeps = self.profile, self.keeps
        by_artist = (3 * self.artist_mood / (self.artist_keeps[3000] + 3)).take(profile.artist) * (keeps[3000] + 0.3)
        habit = 0.02 * keeps[30] + 0.01 * keeps[300] + 0.001 * keeps[3000]
        return Scores(profile.rows, (sum(self.votes.values()) + by_artist + habit) * self.keep_rate)

    def new_songs(self, n: int) -> list[Ints]:
        """Up to n unheard songs from each of several sources."""
        query, baskets, artists = self.query, self.query.corpus.baskets, self.likeness.artists
        liked = Scores.tally(query.corpus.catalog.artist[query.liked[-5:]]) * 0.1
        sessions = baskets.artist_likeness(artists, query.member, 50).top(20)
        sources = [
            self.follows,
            self.adjacent,
            baskets.songs.spread(sessions * sessions.values),
            self._hits(artists + liked, 20),
            self._hits(Scores(self.profile.artists, np.sqrt(self.artist_keeps[300])).some(60), 5),
        ]
        found = [query.some_of(source[query.unheard(source.rows)], n) for source in sources]
        return [*found, self.likeness.candidates(n // 2)]

    def _hits(self, artists: Scores, limit: int) -> Scores:
        corpus = self.query.corpus
        hits = self.query.unheard_by(artists, limit)
        artist_fans = corpus.artist_fans(corpus.catalog.artist.take(hits.rows))
        return hits * ((corpus.fame(hits.rows) + 0.5) / (artist_fans + 5))

    def record(self, songs: Ints) -> Features:
        """The member's past with some songs of the profile."""
        profile, n = self.profile, len(self.profile)
        votes = damped(np.array([votes.take(songs) for votes in self.votes.values()]), 0.02)
        keeps = damped(np.array([keeps.take(songs) for keeps in self.keeps.values()]), 0.2)
        last = profile.last.take(songs)
        own = np.log([n - last, n - profile.first.take(songs), profile.plays.take(songs)], dtype=np.float32)

        # A shuffled playlist gives songs that were last played, first played and played as often as each other.
        recent = [self.waited, *np.log([n - profile.first.take(self.recent), profile.plays.take(self.recent)])]
        nearness = np.exp(-SHARPNESS * abs(own[:, None] - np.array(recent, np.float32)[:, :, None]))
        weights = (self.recent_weights * self.query.live).astype(np.float32)
        nearness[0] *= self.returned[:, None]
        return {
            **dict(zip(self.votes, votes, strict=True)),
            **{f"favourite.{half_life}": values for half_life, values in zip(self.keeps, keeps, strict=True)},
            **dict(zip(("plays_since", "known_for", "plays"), own, strict=True)),
            **dict(zip(("like_since", "like_known_for", "like_plays"), weights @ nearness, strict=True)),
            **self._occasions(songs),
            "together.lift": damped(self.votes["together.near"].take(songs) / (self.presence.take(songs) + 1), 0.01),
            "heard": np.ones(len(songs)),
            "keep_rate": self.keep_rate.take(songs),
            "last_kept": profile.kept.take(last),
            "time_since": damped(self.now - profile.history.ended.take(last), 600),
            "this_session": last >= self.echoes.session_start,
        }

    def _occasions(self, songs: Ints) -> Features:
        """When the member keeps these songs: at this hour, to open a session, or after skipping to them."""
        profile, ended = self.profile, self.profile.history.ended
        start = max(len(profile) - HABIT_PLAYS, 0)
        plays = start + (mask(songs, len(profile.rows)).take(profile.song[start:]) & profile.kept[start:]).nonzero()[0]
        song, recency, at = profile.song.take(plays), self.echoes.recency.take(plays), ended.take(plays)
        before, age = np.maximum(plays - 1, 0), self.now - at

        def total(per_play: Floats | Bools) -> Floats:
            return sums(song, recency * per_play, len(profile.rows)).take(songs)

        return {
            "hour.keeps": damped(total(same_hour(age) * (age > 6 * HOUR)), 0.05),
            "opens": damped(total(at - ended.take(before) > SESSION_GAP), 0.1),
            "ends_skipping": damped(total(~profile.kept.take(before)), 0.1),
        }

    def artist_features(self, rows: Ints) -> Features:
        profile = self.profile
        artist = places(self.query.corpus.catalog.artist.take(rows), profile.artists)
        played = profile.artist.take(profile.song[-HABIT_PLAYS:])
        earlier = (played[:-3] == played[-1]).nonzero()[0]
        weights = self.echoes.recency[-len(played) :].take(earlier)
        weights *= self.query.live / (weights.sum() + 0.1)
        follows = sums(played.take(earlier[:, None] + AHEAD[:3]).ravel(), weights.repeat(3), len(profile.artists))
        by_artist = {
            **{f"artist.{half_life}": keeps / 6 for half_life, keeps in self.artist_keeps.items()},
            "artist.window": self.artist_mood,
            "artist.near": profile.by_artist(self.votes["together.near"]),
            "artist.follows": follows,
        }
        values = damped(np.array(list(by_artist.values())).take(artist, axis=1) * (artist >= 0), 0.05)
        is_last = (artist == played[-1]) & self.query.live
        return {
            **dict(zip(by_artist, values, strict=True)),
            "artist.last": is_last,
            "artist.streak": is_last & (played[-2:][0] == played[-1]),
        }

    def outside_features(self, rows: Ints) -> Features:
        return self.likeness.features(rows) | {
            "together.adjacent": damped(self.adjacent.at(rows), 0.005),
            "together.follows": damped(self.follows.at(rows), 0.02),
        }

    def state(self) -> Features:
        """How the member is listening: in order or shuffled, to old songs or new, patiently or not."""
        profile, weights, n = self.profile, self.recent_weights, len(self.profile)
        plays, in_order = np.log(profile.plays.take(self.recent)), self.echoes.in_order()
        artists = profile.artist.take(profile.song[-201:])
        same_artist = artists[1:] == artists[:-1]
        return {
            "live": self.query.live,
            "history_length": math.log(n),
            "kept_last": profile.kept[-1],
            "kept_lately": profile.kept[-RECENT:] @ weights,
            "plays_of_last": plays[-1],
            "plays_of_recent": plays @ weights,
            "new_lately": ~self.returned @ weights,
            "gaps_lately": self.waited * self.returned @ weights,
            **{f"in_order_{span}": np.count_nonzero(in_order < span) / span for span in (1, 5, 30)},
            **{f"same_artist_{span}": np.count_nonzero(same_artist[-span:]) / span for span in (1, 10, 200)},
        }
