"""What surrounded the latest songs when the member played them before."""

import numpy as np

from recommender.arrays import Bools, Floats, Ints, sums
from recommender.profile import REMEMBERED_PLAYS, Profile
from recommender.query import WINDOW

CONTEXT = 30  # the latest plays, whose earlier plays are the echoes
LONGEST_SESSION = 500
MOST_ECHOES = 1000
MOST_VOTERS = 150
MARGIN = 20  # the furthest that anything looks from an echo
AHEAD = np.arange(1, 9)
AHEAD_WEIGHTS = np.array([1, 0.9, 0.8, 0.6, 0.5, 0.3, 0.2, 0.1])
SOON = np.arange(1, 16)
NEAR = np.array([*range(-12, 0), *range(1, 13)])
FURTHER = np.array([*range(-MARGIN, -12), *range(13, MARGIN + 1)])
BEFORE = np.arange(1, 4)
BEFORE_WEIGHTS = np.array([1, 0.7, 0.5])
RECENCY = 1 / (1 + np.arange(REMEMBERED_PLAYS)[::-1] / 300)


class Echoes:
    """Skipped plays count here too: they show the order of a playlist or album as well as kept ones do."""

    def __init__(self, profile: Profile, live: bool) -> None:
        self.profile, song, n = profile, profile.song, len(profile)
        self.recency: Floats = RECENCY[-n:]
        self.session_start = n
        if live:
            self.session_start -= 1 + int(profile.history[-LONGEST_SESSION:].opens_session()[::-1].argmax())

        # The profile numbers its songs in the order of their last plays.
        plays = (song >= profile.last.searchsorted(n - CONTEXT if live else n)).nonzero()[0]
        self.plays: Ints = plays.compress(profile.last.take(song.take(plays)) != plays)[-MOST_ECHOES:]
        """Where the echoes stand in the history."""
        songs, recency = song.take(self.plays), self.recency.take(self.plays)
        latest = profile.last.take(songs)
        self.lag: Ints = n - 1 - latest
        """How many plays ago each echo's song was last played."""
        self.share = recency / (sums(self.lag, recency, CONTEXT).take(self.lag) + 0.05)
        """Each echo's share of its song's echoes."""
        self.previous = np.full(CONTEXT, -1)
        """By lag, the song's play before its last."""
        self.previous[self.lag] = self.plays

        nothing = np.full(MARGIN, len(profile.rows))
        self._padded = np.concatenate([nothing, song, nothing])
        self.repeats: Bools = self._at(self.plays, -BEFORE) == self._at(latest, -BEFORE)
        """By echo, whether each of the three songs before it was the same as this time."""
        self._relevance = np.where(latest >= self.session_start, 4, 1.2) / (4 + self.lag)

    def scores(self) -> dict[str, Floats]:
        """Several votes on each song of the profile."""
        return self._after_last() | self._after_window() | self._around()

    def in_order(self) -> Ints:
        """The lags of the songs that followed the same song as they did last time."""
        return self.lag.compress(self.repeats[:, 0] & (self.previous.take(self.lag) == self.plays))

    def _after_last(self) -> dict[str, Floats]:
        some = (self.lag == 0).nonzero()[0][-MOST_VOTERS:]
        plays, share = self.plays.take(some), self.share.take(some)
        songs, kept = self._at(plays, SOON), self.profile.kept.take(plays[:, None] + SOON, mode="clip")
        return {
            "after.next": self._votes(songs[:, 0], share),
            "after.soon": self._votes(songs, share[:, None] * (kept & (kept.cumsum(1) <= WINDOW))),
        }

    def _after_window(self) -> dict[str, Floats]:
        """From where now would stand, had the last few songs gone on as they did then."""
        some = (self.lag < WINDOW).nonzero()[0][-2 * MOST_VOTERS :]
        plays, lag = self.plays.take(some), self.lag.take(some)
        songs, nearness = self._at(plays + lag, AHEAD), 1 / (1 + lag)
        run = np.sqrt(self.recency.take(plays)) * (self.repeats.take(some, axis=0) @ BEFORE_WEIGHTS * nearness) ** 2
        return {
            "after.window": self._votes(songs, (self.share.take(some) * nearness)[:, None] * AHEAD_WEIGHTS),
            "after.run": self._votes(songs, (run / (run.sum() + 0.1))[:, None] * AHEAD_WEIGHTS),
        }

    def _around(self) -> dict[str, Floats]:
        weights, plays = self.share * self._relevance, self.plays
        if len(plays) > MOST_VOTERS:
            some = weights.argpartition(-MOST_VOTERS)[-MOST_VOTERS:]
            weights, plays = weights.take(some), plays.take(some)
        return {
            "together.near": self._votes(self._at(plays, NEAR), weights[:, None] / (6 + abs(NEAR))),
            "together.further": self._votes(self._at(plays, FURTHER), (weights / MARGIN).repeat(len(FURTHER))),
        }

    def _at(self, plays: Ints, steps: Ints) -> Ints:
        """The songs some steps from each play. Beyond the history stands a song that is not in the profile."""
        return self._padded.take(plays[:, None] + (steps + MARGIN))

    def _votes(self, songs: Ints, weights: Floats) -> Floats:
        return sums(songs.ravel(), weights.ravel(), len(self.profile.rows) + 1)[:-1]
