"""Who has played each song. Unlike the baskets, this is updated between fits."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Bools, Floats, Ints, factorize, group_sums, index_of, isin, with_capacity
from recommender.data.baskets import RECENT_PLAYS
from recommender.data.history import History
from recommender.sparse import CsrMatrix, SparseVector

LISTENERS_PER_SONG = 100  # the most that a query reads, so that its cost does not grow with the server
LATEST_PAIRS = 50_000  # the most pairs added since the fit that a query reads
PAIR = np.dtype([("song", np.int32), ("member", np.int32), ("since", np.int64), ("kept", bool)], align=True)


@dataclass(frozen=True, slots=True)
class ListenerPairs:
    """Parallel arrays with an entry for each member who has played each of some songs."""

    song: Ints
    """The song's position among those asked about."""
    member: Ints
    """An index into `Listeners.members`."""
    since: Ints
    kept: Bools


class Listeners:
    def __init__(self, histories: Mapping[int, History]) -> None:
        self.members: list[int] = []
        self._numbers: dict[int, int] = {}
        self._songs_known = np.zeros(0, np.int32)  # by member; 0 once forgotten
        pairs = [self._pairs(member, history[-RECENT_PLAYS:]) for member, history in histories.items()]
        self._all = np.concatenate([np.zeros(0, PAIR), *pairs])
        self._fitted = self._count = len(self._all)
        self._all = self._all[np.lexsort((-self._all["since"], self._all["song"]))]
        self._by_song = CsrMatrix.of(self._all["song"], np.arange(self._fitted))
        self._all = with_capacity(self._all, self._fitted + 1)  # room, so that a new play does not copy mapped pairs

    def add(self, member: int, plays: History, earlier: History) -> None:
        pairs = self._pairs(member, plays[~isin(plays.songs, earlier.songs)][-RECENT_PLAYS:])
        self._all = with_capacity(self._all, self._count + len(pairs))
        self._all[self._count : self._count + len(pairs)] = pairs
        self._count += len(pairs)

    def forget(self, member: int) -> None:
        if member in self._numbers:
            self._songs_known[self._numbers.pop(member)] = 0

    def of(self, rows: Ints, without: int | None = None) -> ListenerPairs:
        """For each of these distinct songs, the members who most recently played it for the first time."""
        fitted, sizes = self._by_song.locate(rows, LISTENERS_PER_SONG)
        start = max(self._fitted, self._count - LATEST_PAIRS)
        latest = self._all["song"][start : self._count]
        late = isin(latest, rows).nonzero()[0]
        found = np.concatenate([fitted, start + late])
        song = np.concatenate([np.arange(len(rows)).repeat(sizes), index_of(latest[late], rows)])
        member, excluded = self._all["member"][found], -1 if without is None else self._numbers.get(without, -1)
        usable = ((self._songs_known.take(member) > 0) & (member != excluded)).nonzero()[0]
        found = found.take(usable)
        return ListenerPairs(
            song.take(usable), member.take(usable), self._all["since"][found], self._all["kept"][found]
        )

    def similarity(self, taste: SparseVector, member: int | None) -> Floats:
        """For each of `members`, how much of their listening is the songs of `taste`, scaled so the highest is 1."""
        pairs, count = self.of(taste.rows, member), len(self.members)
        shared = group_sums(pairs.member, taste.values[pairs.song] * pairs.kept, count) / (
            self._songs_known[:count] + 300
        )
        closeness: Floats = shared / (shared.max(initial=0) or 1)
        return closeness

    def overlap(self, rows: Ints) -> tuple[Floats, Floats]:
        """For each of `members`, how many of these songs they keep, and what share of all their songs that is."""
        pairs, count = self.of(rows), len(self.members)
        shared = group_sums(pairs.member, pairs.kept, count)
        return shared, shared / self._songs_known[:count].clip(1)

    def _pairs(self, member: int, plays: History) -> np.ndarray:
        """A pair for each distinct song of the plays. It also adds them to the member's count of songs."""
        number = self._numbers.setdefault(member, len(self.members))
        if number == len(self.members):
            self.members.append(member)
            self._songs_known = with_capacity(self._songs_known, len(self.members))
        rows, song = factorize(plays.songs)
        self._songs_known[number] += len(rows)
        pairs = np.zeros(len(rows), PAIR)
        pairs["song"], pairs["member"] = rows, number
        pairs["since"][song[::-1]] = plays.ended[::-1]
        pairs["kept"][song[plays.kept]] = True
        return pairs
