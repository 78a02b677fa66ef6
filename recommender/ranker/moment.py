"""Candidates and features for what a member plays next."""

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import Floats, Ints, Scores, distinct, picked, places, sums
from recommender.history import HOUR
from recommender.profile import same_hour
from recommender.query import Query
from recommender.ranker.candidates import Candidates, damped
from recommender.ranker.echoes import AHEAD, AHEAD_WEIGHTS, Echoes
from recommender.ranker.likeness import Likeness

RECENT = 10  # plays
RECENT_WEIGHTS = 1 / (1 + np.arange(RECENT)[::-1] / 3)

FIXED_WEIGHTS = {
    "after.next": 0.15,
    "after.soon": 0.1,
    "after.run": 0.35,
    "together.near": 0.5,
    "together.others": 0.7,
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
    moment = Moment(query)
    rows = distinct(query.some_of(moment.likely(), 200 + 2 * n), moment.from_elsewhere(n))
    song = places(rows, query.profile.rows)
    features: dict[str, ArrayLike] = {name: damped(picked(votes, song), 0.02) for name, votes in moment.votes.items()}
    heard = song >= 0
    for name, values in moment.record(song[heard]).items():
        features[name] = column = np.zeros(len(rows), np.float32)
        column[heard] = values
    return Candidates(rows, features | moment.artist_features(rows) | moment.outside_features(rows) | moment.state())


class Moment:
    """The sums over a member's history that the features of one moment share."""

    def __init__(self, query: Query) -> None:
        self.query, self.profile = query, query.profile
        profile, history = self.profile, self.profile.history
        self.now = int(history.ended[-1]) if query.live else query.at
        self.echoes = Echoes(profile, query.live)
        self.recent = profile.song[-RECENT:]
        """The latest songs, as places in the profile."""
        self.recent_weights = RECENT_WEIGHTS[-len(self.recent) :] / RECENT_WEIGHTS[-len(self.recent) :].sum()
        if query.live:
            self.mood = Scores.tally(
                history.songs[-RECENT:], self.recent_weights * (0.4 + 0.6 * profile.kept[-RECENT:])
            )
        else:
            self.mood = Scores.tally(query.given).shares()
        self.likeness = Likeness(query, self.mood)

        self.votes = self.echoes.scores()
        self.keeps = {half_life: profile.favourites(half_life).values for half_life in (30, 300, 3000)}
        self.keep_rate = (profile.by_song(self.echoes.recency * profile.kept) + 0.05) / (self.echoes.presence + 0.1)
        self.artist_keeps = {half_life: profile.by_artist(keeps) for half_life, keeps in self.keeps.items()}
        self.artist_mood = self.likeness.artists.at(profile.artists)

        baskets = query.corpus.baskets
        nearest = baskets.likeness(self.mood, query.member).top(40)
        self.others = baskets.songs.spread(nearest * nearest.values)
        latest = Scores(history.songs[-2:], np.array([0.3, 1])[-len(history) :] * query.live)
        self.follows = baskets.beside(latest, AHEAD[:6], AHEAD_WEIGHTS[:6], query.member)

    def likely(self) -> Scores:
        """A rough score for every song that the member has played."""
        profile, keeps = self.profile, self.keeps
        by_artist = (self.artist_mood / (self.artist_keeps[3000] + 3))[profile.artist] * (keeps[3000] + 0.3)
        votes = sum(votes for name, votes in self.votes.items() if name != "together.lift")
        habit = 0.02 * keeps[30] + 0.01 * keeps[300] + 0.001 * keeps[3000]
        return Scores(profile.rows, (votes / 2 + 3 * by_artist + habit) * self.keep_rate)

    def from_elsewhere(self, n: int) -> Ints:
        """Candidates from other people's listening and the catalog."""
        query, corpus = self.query, self.query.corpus
        liked = Scores.tally(corpus.catalog.artist[query.liked[-5:]]) * 0.1
        sources, most = [self.follows, self.others, self._hits(self.likeness.artists + liked, 20)], 10 + n // 2
        if query.options.new_share:
            sources.append(self._hits(Scores(self.profile.artists, np.sqrt(self.artist_keeps[300])).top(60), 5))
            sources, most = [source[query.unheard(source.rows)] for source in sources], 40 + 2 * n
        return distinct(*(query.some_of(source, most) for source in sources), self.likeness.candidates(most // 2))

    def _hits(self, artists: Scores, limit: int) -> Scores:
        corpus = self.query.corpus
        hits = self.query.unheard_by(artists, limit)
        return hits * ((corpus.fame(hits.rows) + 0.5) / (corpus.artist_fans(corpus.catalog.artist[hits.rows]) + 5))

    def record(self, songs: Ints) -> dict[str, ArrayLike]:
        """The member's past with some songs of the profile."""
        profile, history, n = self.profile, self.profile.history, len(self.profile)
        plays = np.flatnonzero((places(np.arange(len(profile.rows)), songs) >= 0).take(profile.song) & profile.kept)
        age = self.now - history.ended.take(plays)
        at_this_hour = same_hour(age) * (age > 6 * HOUR) * self.echoes.recency.take(plays)
        first, last = profile.first[songs], profile.last[songs]
        since, count, known_for = np.log(n - last), np.log(profile.plays[songs]), np.log(n - first)
        record: dict[str, ArrayLike] = {
            f"favourite.{half_life}": damped(keeps[songs], 0.2) for half_life, keeps in self.keeps.items()
        }
        return record | {
            "hour.keeps": damped(sums(profile.song.take(plays), at_this_hour, len(profile.rows))[songs], 0.05),
            "heard": 1,
            "plays": count,
            "keep_rate": self.keep_rate[songs],
            "last_kept": profile.kept[last],
            "plays_since": since,
            "time_since": np.log1p((self.now - history.ended[last]) / 600),
            "known_for": known_for,
            "this_session": last >= self.echoes.session_start,
            # A shuffled playlist gives songs that were last played, first played and played as often as each other.
            "like_since": self._like(since, self._gaps(), 2),
            "like_known_for": self._like(known_for, np.log(n - profile.first[self.recent]), 3),
            "like_plays": self._like(count, np.log(profile.plays[self.recent]), 2),
        }

    def artist_features(self, rows: Ints) -> dict[str, ArrayLike]:
        profile = self.profile
        artist = places(self.query.corpus.catalog.artist.take(rows), profile.artists)
        features: dict[str, ArrayLike] = {
            f"artist.{half_life}": damped(picked(keeps, artist), 0.3) for half_life, keeps in self.artist_keeps.items()
        }
        latest = profile.artist[self.recent[-2:]]
        is_last = (artist == latest[-1]) & self.query.live
        return features | {
            "artist.last": is_last,
            "artist.streak": is_last & (artist == latest[0]),
            "artist.window": damped(picked(self.artist_mood, artist), 0.05),
            "artist.near": damped(picked(profile.by_artist(self.votes["together.near"]), artist), 0.05),
            "artist_songs": np.log1p(picked(profile.by_artist(None), artist)),
        }

    def outside_features(self, rows: Ints) -> dict[str, ArrayLike]:
        return self.likeness.features(rows) | {
            "together.others": damped(self.others.at(rows), 0.0002),
            "together.follows": damped(self.follows.at(rows), 0.02),
        }

    def state(self) -> dict[str, ArrayLike]:
        """How the member is listening: in order or shuffled, to old songs or new, patiently or not."""
        profile, echoes, weights, n = self.profile, self.echoes, self.recent_weights, len(self.profile)
        plays = profile.plays[self.recent]
        in_order = echoes.lag[echoes.repeats(1) & echoes.is_previous()]
        same_artist = np.diff(profile.artist[profile.song[-200:]]) == 0
        return {
            "live": self.query.live,
            "session_length": np.log1p(n - echoes.session_start),
            "history_length": np.log(n),
            "kept_last": profile.kept[-1],
            "kept_lately": profile.kept[-RECENT:] @ weights,
            "kept_usually": profile.kept[-500:].mean(),
            "plays_of_last": np.log(plays[-1]),
            "plays_of_recent": np.log(plays) @ weights,
            "new_lately": (plays == 1) @ weights,
            "new_usually": (profile.first >= n - 300).sum() / min(n, 300),
            "gaps_lately": np.nan_to_num(self._gaps()) @ weights,
            "repeats_lately": 1 - (profile.last >= n - 50).sum() / min(n, 50),
            **{f"in_order_{span}": (in_order < span).sum() / span for span in (1, 5, 30)},
            **{f"same_artist_{span}": same_artist[-span:].sum() / span for span in (1, 10, 200)},
        }

    def _gaps(self) -> Floats:
        """The log of how many plays each recent song had waited; NaN for a first play."""
        previous = self.echoes.previous[self.recent]
        return np.where(previous >= 0, np.log(self.profile.last[self.recent] - previous), np.nan)

    def _like(self, values: Floats, recent: Floats, sharpness: float) -> Floats:
        """How near each value is to those of the recent songs."""
        known = ~np.isnan(recent) & self.query.live
        nearness: Floats = self.recent_weights[known] @ np.exp(-sharpness * abs(values - recent[known, None]))
        return nearness
