"""What surrounded the latest songs when the member played them before."""

import numpy as np

from recommender.arrays import Bools, Floats, Ints, best, sums
from recommender.baskets import LONGEST_SESSION
from recommender.profile import REMEMBERED_PLAYS, Profile

CONTEXT = 30  # the latest plays, whose earlier plays are the echoes
MOST_ECHOES = 1000
MOST_VOTERS = 300
MARGIN = 20  # the furthest that anything looks from an echo
AHEAD = np.arange(1, 9)
AHEAD_WEIGHTS = np.array([1, 0.9, 0.8, 0.6, 0.5, 0.3, 0.2, 0.1])
NEAR = np.array([*range(-12, 0), *range(1, 13)])
RECENCY = 1 / (1 + np.arange(REMEMBERED_PLAYS)[::-1] / 300)


class Echoes:
    """Skipped plays count here too: they show the order of a playlist or album as well as kept ones do."""

    def __init__(self, profile: Profile, live: bool) -> None:
        self.profile, song, n = profile, profile.song, len(profile)
        self.recency: Floats = RECENCY[-n:]
        self.presence = profile.by_song(self.recency)
        self.opens = profile.history.opens_session()
        self.session_start = n - 1 - int(self.opens[::-1].argmax()) if live else n

        in_context = profile.last >= (n - CONTEXT if live else n)
        plays = np.flatnonzero(in_context.take(song))
        self.plays: Ints = plays[profile.last[song[plays]] != plays][-MOST_ECHOES:]
        """Where the echoes stand in the history."""
        self.songs = song[self.plays]
        latest = profile.last[self.songs]
        self.lag: Ints = n - 1 - latest
        """How many plays ago each echo's song was last played."""
        self.share = self.recency[self.plays] / (self.presence[self.songs] - self.recency[latest] + 0.05)
        """Each echo's share of its song's echoes."""
        self.relevance = np.where(latest >= self.session_start, 1, 0.3) / (1 + self.lag / 4)
        self.previous = np.full(len(profile.rows), -1)
        """For the songs of the context, their play before the last."""
        self.previous[self.songs] = self.plays
        self._padded = np.concatenate([np.full(MARGIN, len(profile.rows)), song, np.full(MARGIN, len(profile.rows))])

    def scores(self) -> dict[str, Floats]:
        """Several votes on each song of the profile."""
        last, window = self.lag == 0, self.lag < 5
        run = sum(weight * self.repeats(back) for back, weight in ((1, 1), (2, 0.7), (3, 0.5)))
        in_run = np.sqrt(self.recency[self.plays]) * window * (run / (1 + self.lag)) ** 2
        return {
            "after.next": self._around(self.share * last, AHEAD[:1], AHEAD_WEIGHTS[:1]),
            "after.soon": self._around(self.share * last, AHEAD[1:], AHEAD_WEIGHTS[1:]),
            "after.last_time": self._around(1.0 * (last & self.is_previous()), NEAR[12:], NEAR[12:] ** -0.5),
            "after.window": self._around(self.share * window / (1 + self.lag), AHEAD, AHEAD_WEIGHTS, aligned=True),
            "after.run": self._around(in_run / (in_run.sum() + 0.1), AHEAD, AHEAD_WEIGHTS, aligned=True),
            "together.near": self._around(self.share * self.relevance, NEAR, 1 / (6 + abs(NEAR))),
        } | self._sessions()

    def is_previous(self) -> Bools:
        """Which echoes are their song's latest."""
        is_previous: Bools = self.previous[self.songs] == self.plays
        return is_previous

    def repeats(self, back: int) -> Bools:
        """Which echoes had the same song `back` plays before them as their song had this time."""
        latest = len(self.profile) - 1 - self.lag
        same: Bools = self._padded[MARGIN + self.plays - back] == self._padded[MARGIN + latest - back]
        return same

    def _around(self, weights: Floats, steps: Ints, by_step: Floats, aligned: bool = False) -> Floats:
        """Votes for the songs `steps` after the weightiest echoes. `aligned` counts from where now would stand."""
        some: Ints = np.flatnonzero(weights)
        some = some if len(some) <= MOST_VOTERS else best(weights, MOST_VOTERS)
        origins = MARGIN + self.plays[some] + aligned * self.lag[some]
        songs = self._padded.take(origins[:, None] + steps).ravel()
        return sums(songs, (weights[some, None] * by_step).ravel(), len(self.profile.rows) + 1)[:-1]

    def _sessions(self) -> dict[str, Floats]:
        """Votes from whole earlier sessions, by how much of the context they hold."""
        profile, n = self.profile, len(self.profile)
        edges = self.opens.copy()
        edges[: self.session_start][::-LONGEST_SESSION] = True
        starts = np.flatnonzero(edges)
        sizes = np.diff(starts, append=n)
        session = np.searchsorted(starts, self.plays, "right") - 1
        overlap = sums(session, np.sqrt(self.relevance / profile.plays[self.songs]), len(starts))
        weights = np.repeat(overlap**2 / (sizes + 10) * (starts < self.session_start), sizes) * self.recency
        votes = profile.by_song(weights) * (30 / (weights.sum() + 1e-4))
        return {"together.sessions": votes, "together.lift": votes / (self.presence + 0.3)}
