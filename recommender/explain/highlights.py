"""What is notable in a member's own plays of a song. A skip is not counted as a play."""

from collections import Counter

import numpy as np

from recommender.arrays import Bools, Ints, index_of, isin
from recommender.data.history import DAY
from recommender.picks import Highlight, Reason, Why
from recommender.query import Query

TOP = 10
FEWEST_FOR_A_TOP = 100  # songs
OFTEN = 5  # plays
LAPSED_DAYS, FIND_DAYS = 45, 21
NEVER_SKIPPED, SKIPS_OFTEN = 8, 0.15  # plays, and the member's own skip rate from which that is notable
FEWEST_OF_ARTIST = 4  # songs
LASTING_DAYS = 300
LOVED_ARTIST = 30  # plays


class Highlights:
    def __init__(self, query: Query, rows: Ints) -> None:
        """`rows` are distinct."""
        past, artist = query.past, query.corpus.catalog.artist
        plays = isin(past.songs, rows).nonzero()[0]
        pick, outcome = index_of(past.songs.take(plays), rows), past.skipped.take(plays)
        age, kept = (query.at - past.ended.take(plays)) / DAY, outcome < 1

        def count(which: Bools) -> list[int]:
            counts: list[int] = np.bincount(pick[which], minlength=len(rows)).tolist()
            return counts

        self._plays, self._this_week = count(kept), count(kept & (age < 7))
        self._skips, self._finished = count(outcome == 1), count(outcome == 0)
        self._first, self._last = np.zeros(len(rows), int), np.zeros(len(rows), int)
        self._first[pick[kept][::-1]], self._last[pick] = age[kept][::-1], age
        self._skips_often = np.count_nonzero(past.skipped == 1) >= SKIPS_OFTEN * len(past)
        self._history_days = (query.at - past.ended[0]) / DAY if len(past) else 0

        songs, self._counts = np.unique(past.songs.compress(past.kept), return_counts=True)
        self._beyond_top = np.partition(self._counts, -TOP - 1)[-TOP - 1] if len(songs) >= FEWEST_FOR_A_TOP else np.inf
        self._artists, self._artist = artist.take(songs), artist.take(rows)
        self._used = Counter[Highlight]()

    def reason(self, pick: int) -> Reason | None:
        """The highlight that earlier picks have used least, or None if the member has never played the song."""
        if not self._plays[pick]:
            return None
        found = self._notable(pick) or self._seldom_of_artist(pick) or {Highlight.FIRST_PLAYED: int(self._first[pick])}
        highlight = min(found, key=self._used.__getitem__)
        self._used[highlight] += 1
        counted = Reason(Why.FAVOURITE, count=self._plays[pick], this_week=self._this_week[pick])
        return counted._replace(highlight=highlight, figure=found[highlight])

    def _seldom_of_artist(self, pick: int) -> dict[Highlight, int]:
        """For a song that the member came back to, by an artist whom they play far more."""
        of_artist = int(self._counts.compress(self._artists == self._artist[pick]).sum())
        holds = self._artist[pick] and 1 < self._plays[pick] < OFTEN and of_artist >= LOVED_ARTIST
        return {Highlight.SELDOM_OF_ARTIST: of_artist} if holds else {}

    def _notable(self, pick: int) -> dict[Highlight, int]:
        """Each highlight that holds, with its figure, the most telling first."""
        plays, first, last, found = self._plays[pick], int(self._first[pick]), int(self._last[pick]), {}
        if plays < 3:
            return {}
        if last >= LAPSED_DAYS:
            found[Highlight.LAPSED] = last
        if first <= FIND_DAYS < self._history_days / 2:
            found[Highlight.RECENT_FIND] = first
        if plays >= OFTEN and plays > self._beyond_top:
            found[Highlight.TOP] = TOP
        if plays >= OFTEN and self._artist[pick]:
            theirs = self._counts.compress(self._artists == self._artist[pick])
            if len(theirs) >= FEWEST_OF_ARTIST and np.count_nonzero(theirs >= plays) == 1:
                found[Highlight.BEST_OF_ARTIST] = len(theirs)
        if self._skips_often and not self._skips[pick] and self._finished[pick] == plays >= NEVER_SKIPPED:
            found[Highlight.NEVER_SKIPPED] = 0
        if first > FIND_DAYS and self._this_week[pick] >= max(3, plays / 3):
            found[Highlight.SURGING] = 0
        if plays >= OFTEN and first >= LASTING_DAYS and last < LAPSED_DAYS:
            found[Highlight.LASTING] = first
        return found
