"""Context matches: earlier plays of the member's latest songs, and the songs that were played around them."""

import numpy as np

from recommender.arrays import Bools, Floats, Ints, group_sums
from recommender.data.profile import MAX_PROFILE_PLAYS, ListeningProfile
from recommender.query import WINDOW

CONTEXT = 30  # the number of latest plays whose songs are matched
MAX_SESSION_LENGTH = 500
MAX_MATCHES = 1000
MAX_SCORED_MATCHES = 150
MARGIN = 20  # the largest offset from a match that is read
AHEAD = np.arange(1, 9)
AHEAD_WEIGHTS = np.array([1, 0.9, 0.8, 0.6, 0.5, 0.3, 0.2, 0.1])
SOON = np.arange(1, 16)
NEAR = np.array([*range(-12, 0), *range(1, 13)])
FURTHER = np.array([*range(-MARGIN, -12), *range(13, MARGIN + 1)])
BEFORE = np.arange(1, 4)
BEFORE_WEIGHTS = np.array([1, 0.7, 0.5])
RECENCY = 1 / (1 + np.arange(MAX_PROFILE_PLAYS)[::-1] / 300)


class ContextMatches:
    """Skipped plays count too: they show the order of a playlist or album as well as kept ones do."""

    def __init__(self, profile: ListeningProfile, in_session: bool) -> None:
        self.profile, song, n = profile, profile.song, len(profile)
        self.recency: Floats = RECENCY[-n:]
        self.session_start = n
        if in_session:
            self.session_start -= 1 + int(profile.history[-MAX_SESSION_LENGTH:].opens_session()[::-1].argmax())

        # The profile numbers its songs in the order of their last plays.
        plays = (song >= profile.last.searchsorted(n - CONTEXT if in_session else n)).nonzero()[0]
        self.plays: Ints = plays.compress(profile.last.take(song.take(plays)) != plays)[-MAX_MATCHES:]
        """Each match's position in the history."""
        songs, recency = song.take(self.plays), self.recency.take(self.plays)
        latest = profile.last.take(songs)
        self.lag: Ints = n - 1 - latest
        """How many plays ago each match's song was last played."""
        self.share = recency / (group_sums(self.lag, recency, CONTEXT).take(self.lag) + 0.05)
        """Each match's recency-weighted share of its song's matches."""
        self.previous = np.full(CONTEXT, -1)
        """For each lag, the position of that song's previous play, or -1."""
        self.previous[self.lag] = self.plays

        nothing = np.full(MARGIN, len(profile.rows))
        self._padded = np.concatenate([nothing, song, nothing])
        self.repeats: Bools = self._at(self.plays, -BEFORE) == self._at(latest, -BEFORE)
        """For each match, whether each of the three songs before it is the same as before the latest play."""
        self._relevance = np.where(latest >= self.session_start, 4, 1.2) / (4 + self.lag)

    def scores(self) -> dict[str, Floats]:
        """Scores for every song of the profile, by feature name."""
        return self._after_last() | self._after_window() | self._around()

    def in_order(self) -> Ints:
        """The lags of the latest songs that followed the same song as on their previous play."""
        return self.lag.compress(self.repeats[:, 0] & (self.previous.take(self.lag) == self.plays))

    def _after_last(self) -> dict[str, Floats]:
        """Scores the songs that followed earlier plays of the last song."""
        some = (self.lag == 0).nonzero()[0][-MAX_SCORED_MATCHES:]
        plays, share = self.plays.take(some), self.share.take(some)
        songs, kept = self._at(plays, SOON), self.profile.kept.take(plays[:, None] + SOON, mode="clip")
        return {
            "after.next": self._votes(songs[:, 0], share),
            "after.soon": self._votes(songs, share[:, None] * (kept & (kept.cumsum(1) <= WINDOW))),
        }

    def _after_window(self) -> dict[str, Floats]:
        """Scores the songs that followed the last five. A match with lag k is read from k plays further on."""
        some = (self.lag < WINDOW).nonzero()[0][-2 * MAX_SCORED_MATCHES :]
        plays, lag = self.plays.take(some), self.lag.take(some)
        songs, nearness = self._at(plays + lag, AHEAD), 1 / (1 + lag)
        run = np.sqrt(self.recency.take(plays)) * (self.repeats.take(some, axis=0) @ BEFORE_WEIGHTS * nearness) ** 2
        return {
            "after.window": self._votes(songs, (self.share.take(some) * nearness)[:, None] * AHEAD_WEIGHTS),
            "after.run": self._votes(songs, (run / (run.sum() + 0.1))[:, None] * AHEAD_WEIGHTS),
        }

    def _around(self) -> dict[str, Floats]:
        """Scores the songs played shortly before or after any match."""
        weights, plays = self.share * self._relevance, self.plays
        if len(plays) > MAX_SCORED_MATCHES:
            some = weights.argpartition(-MAX_SCORED_MATCHES)[-MAX_SCORED_MATCHES:]
            weights, plays = weights.take(some), plays.take(some)
        return {
            "together.near": self._votes(self._at(plays, NEAR), weights[:, None] / (6 + abs(NEAR))),
            "together.further": self._votes(self._at(plays, FURTHER), (weights / MARGIN).repeat(len(FURTHER))),
        }

    def _at(self, plays: Ints, steps: Ints) -> Ints:
        """The songs at each offset from each play. Outside the history it is an index that `_votes` drops."""
        return self._padded.take(plays[:, None] + (steps + MARGIN))

    def _votes(self, songs: Ints, weights: Floats) -> Floats:
        return group_sums(songs.ravel(), weights.ravel(), len(self.profile.rows) + 1)[:-1]
