"""Each group member's affinity for songs and artists, from the days on which they kept them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, concat_ranges, index_of
from recommender.data.catalog import Catalog
from recommender.data.history import DAY, History
from recommender.sparse import SparseVector

PLAYS_PER_GROUP = 100_000  # divided among the members, so that a large group costs little more than a small one
MIN_PLAYS = 150
DECAY_DAYS = 7
AGE_BITS, ITEM_BITS = 12, 32
OLDEST_DAY = (1 << AGE_BITS) - 1


@dataclass(frozen=True, slots=True)
class Affinities:
    """Sparse affinities for songs or artists, sorted by member and then strongest first. Members are group indices.

    Each day on which a member kept the item adds 1 / (its age + DECAY_DAYS). Repeats within a day add nothing.
    """

    members: Ints
    items: Ints
    strengths: Floats

    @classmethod
    def of(cls, members: Ints, items: Ints, ages: Ints) -> Self:
        days = np.sort((members << ITEM_BITS | items) << AGE_BITS | ages)
        days = days[np.diff(days, prepend=-1) > 0]
        starts = np.flatnonzero(np.diff(days >> AGE_BITS, prepend=-1))
        strengths = np.add.reduceat(1 / ((days & OLDEST_DAY) + DECAY_DAYS), starts)
        members, items = np.divmod(days[starts] >> AGE_BITS, 1 << ITEM_BITS)
        order = np.argsort(members + 1 / (1 + strengths))
        return cls(members[order], items[order], strengths[order].astype(np.float32))

    def strongest(self, n: int) -> "Affinities":
        """Each member's n strongest."""
        chosen = ranks_in_runs(self.members) < n
        return Affinities(self.members[chosen], self.items[chosen], self.strengths[chosen])

    def rank_scores(self) -> SparseVector:
        """Each item's reciprocal ranks, summed over members. Ranks keep heavy listeners from dominating."""
        return SparseVector.accumulate(self.items, 1 / (ranks_in_runs(self.members) + 1.0))

    def table(self, items: Ints, group_size: int) -> Floats:
        """The strengths of distinct items, as items by members."""
        table = np.zeros((len(items), group_size), np.float32)
        place = index_of(self.items, items)
        table[place[place >= 0], self.members[place >= 0]] = self.strengths[place >= 0]
        return table


def song_and_artist_affinities(catalog: Catalog, histories: Sequence[History]) -> tuple[Affinities, Affinities]:
    """The affinities for songs and for artists. Each history must hold a play."""
    share = max(MIN_PLAYS, PLAYS_PER_GROUP // len(histories))
    songs = np.concatenate([history.songs[-share:] for history in histories])
    ended = np.concatenate([history.ended[-share:] for history in histories])
    kept = np.concatenate([history.skipped[-share:] for history in histories]) < 1
    sizes = np.minimum([len(history) for history in histories], share)
    # Ages count back from each member's own last play, so that a gap in recording does not erase their taste.
    ages = np.minimum((np.repeat(ended[np.cumsum(sizes) - 1], sizes) - ended) // DAY, OLDEST_DAY)[kept]
    members, songs = np.repeat(np.arange(len(histories)), sizes)[kept], songs[kept]
    return Affinities.of(members, songs, ages), Affinities.of(members, catalog.artist[songs], ages)


def ranks_in_runs(keys: Ints) -> Ints:
    """For sorted keys, each key's rank among equal keys, from 0."""
    sizes = np.bincount(keys)
    return concat_ranges(np.zeros_like(sizes), sizes)
