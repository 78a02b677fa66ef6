"""Values for each play of one member, computed only from that play and earlier ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints, stable_order
from recommender.data.corpus import Corpus
from recommender.data.history import DAY, HOUR, History
from recommender.skips.rolling import prefix_sums, window_sums

RECENT_PLAYS = 20_000  # older ones are left out
TYPICAL_RATE = 0.3  # assumed of a member with no known outcome
WEEK = 7 * DAY
NEVER = 10**9  # seconds, for a song not heard before
ABSENCES = np.array([600, 3 * HOUR, DAY, WEEK, 60 * DAY, NEVER - 1])  # the edges of "how long since it was heard"


@dataclass(frozen=True, slots=True)
class SkipQueries:
    """Songs whose skip risk is wanted, in parallel arrays."""

    songs: Ints
    cuts: Ints
    """How many plays of the timeline each query may see."""
    at: Ints


def weekday(local: Ints) -> Ints:
    """0 for Monday."""
    return (local // DAY + 3) % 7


def part_of_week(local: Ints) -> Ints:
    """The three-hour stretch of the day, on a weekday or at the weekend."""
    return local % DAY // (3 * HOUR) * 2 + (weekday(local) > 4)


def local_times(corpus: Corpus, member: int, times: Ints) -> Ints:
    """The times in the member's time zone. The UTC offset is looked up once for each week."""
    if member not in corpus.time_zones or not len(times):
        return times
    weeks, week = np.unique(times // WEEK, return_inverse=True)
    last = np.full(len(weeks), times.min())
    np.maximum.at(last, week, times)
    offsets: Ints = np.array([corpus.utc_offset(member, at) for at in last.tolist()])[week]
    return times + offsets


def lagged(values: NDArray[Any], back: int = 1, fill: float = 0) -> NDArray[Any]:
    """For each cut from 0 to the end, the value `back` plays before it, or `fill`."""
    return np.concatenate([np.full(back, fill, values.dtype), values])[: len(values) + 1]


class SkipTimeline:
    """Arrays by play. Those that are one longer are by cut: entry k describes the state before play k."""

    def __init__(self, corpus: Corpus, member: int, history: History) -> None:
        self.corpus, self.member = corpus, member
        self.history = history = history[-RECENT_PLAYS:]
        self.artists = corpus.catalog.artist.take(history.songs)
        self.known, self.skipped = history.skipped >= 0, history.skipped == 1
        self.known_sums, self.skip_sums = prefix_sums(self.known), prefix_sums(self.skipped)
        self.opens = history.opens_session()
        self.session_start: Ints = np.maximum.accumulate(self.opens * np.arange(len(history)))
        self.after_skip = lagged(self.skipped)[:-1] & ~self.opens
        # Where the source gave no time played, a typical one for the outcome stands in.
        self.played_ms = np.where(history.played_ms >= 0, history.played_ms, np.where(self.skipped, 10_000, 180_000))
        self.log_played = np.log1p(self.played_ms / np.float32(1000), dtype=np.float32)

        cuts = np.arange(len(history) + 1)
        self.usual = self.rate(cuts, 1000, TYPICAL_RATE, 5)
        self.lately = self.rate(cuts, 100, self.usual, 3)
        streak = 0.35 * lagged(np.where(self.known, self.skipped, self.lately[:-1]), fill=TYPICAL_RATE)
        self.expected = streak + 0.35 * self.rate(cuts, 6, self.lately, 1) + 0.3 * self.lately
        """By cut, the skip probability from the latest outcomes alone."""
        self.residual = self.known * (self.skipped - np.where(self.opens, self.lately[:-1], self.expected[:-1]))
        """The outcome less its expected value. A skip among skips says little about the song."""
        self.outcomes = np.stack([self.known, self.skipped, self.residual], dtype=np.float32)

    def __len__(self) -> int:
        return len(self.history)

    def rate(self, cuts: Ints, plays: int, prior: Floats | float, weight: float) -> Floats:
        """The share of skips among the last few plays, shrunk towards a prior that counts as `weight` plays."""
        skips, known = window_sums(self.skip_sums, cuts, plays), window_sums(self.known_sums, cuts, plays)
        rate: Floats = (skips + weight * prior) / (known + weight)
        return rate

    def local(self, times: Ints) -> Ints:
        return local_times(self.corpus, self.member, times)

    def since(self, plays: Ints, at: Ints) -> Ints:
        """The seconds from the end of each play until `at`; NEVER for play -1."""
        return np.where(plays >= 0, np.maximum(at - self._ended.take(plays), 0), NEVER)

    @cached_property
    def _ended(self) -> Ints:
        return np.append(self.history.ended, 0)

    @cached_property
    def began(self) -> Ints:
        """When each play began, rounded so that it does not leak the time played."""
        before = lagged(self.history.ended)[:-1]
        roughly = (self.history.ended - self.played_ms // 1000) // 600 * 600
        return np.where(self.opens, np.maximum(roughly, before), before)

    @cached_property
    def week_parts(self) -> Ints:
        return part_of_week(self.local(self.history.ended))

    @cached_property
    def _by_song(self) -> tuple[Ints, Ints]:
        """The songs in order, and their plays."""
        plays = stable_order(self.history.songs)
        return self.history.songs.take(plays).astype(np.int64), plays

    @cached_property
    def previous_hearing(self) -> Ints:
        """The position of the same song's last play before each play, or -1."""
        songs, plays = self._by_song
        previous = np.full(len(self), -1)
        previous[plays[1:]] = np.where(songs[1:] == songs[:-1], plays[:-1], -1)
        return previous

    @cached_property
    def hearings(self) -> tuple[Ints, Ints]:
        """For each play, how often the song had been heard before, and the position of its first play."""
        songs, plays = self._by_song
        steps = np.arange(len(self))
        first = np.maximum.accumulate(steps * (songs != lagged(songs, fill=-1)[:-1]))
        before, earliest = np.empty_like(steps), np.empty_like(steps)
        before[plays], earliest[plays] = steps - first, plays[first]
        return before, earliest

    @cached_property
    def absences(self) -> Ints:
        return ABSENCES.searchsorted(self.since(self.previous_hearing, self.began))

    @cached_property
    def longest_ms(self) -> Ints:
        """The longest that the song had been played, up to and including each play."""
        songs, plays = self._by_song
        longest = np.empty(len(self), np.int64)
        longest[plays] = np.maximum.accumulate(songs << 32 | self.played_ms[plays]) & 0xFFFFFFFF
        return longest

    @cached_property
    def share_played(self) -> Floats:
        """How much of the song each play covered. Its length comes from earlier plays, or else the catalog."""
        before = np.append(self.longest_ms, 0).take(self.previous_hearing)
        length = np.where(before > 60_000, before, self.corpus.catalog.duration_ms.take(self.history.songs))
        guess = np.where(self.skipped, self.played_ms / 200_000, 0.97)
        return np.where(length > 0, self.played_ms / np.fmax(length, 1), guess).clip(max=1.1)
