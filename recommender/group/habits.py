"""What each member of a group keeps coming back to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, Scores, places, spans
from recommender.catalog import Catalog
from recommender.history import DAY, History

PLAYS_PER_GROUP = 100_000  # shared out, so that a large group costs little more than a small one
FEWEST_PLAYS = 150
FADING_DAYS = 7
AGE_BITS, ITEM_BITS = 12, 32
OLDEST_DAY = (1 << AGE_BITS) - 1


@dataclass(frozen=True, slots=True)
class Habits:
    """Sparse strengths of songs or of artists, by member and then strongest first. A member is a place in the group.

    Each day on which a member kept the item adds 1 / (its age + FADING_DAYS), so a binge counts no more than a play.
    """

    members: Ints
    items: Ints
    strengths: Floats

    @classmethod
    def of(cls, members: Ints, items: Ints, ages: Ints) -> Self:
        days = np.sort((members << ITEM_BITS | items) << AGE_BITS | ages)
        days = days[np.diff(days, prepend=-1) > 0]
        starts = np.flatnonzero(np.diff(days >> AGE_BITS, prepend=-1))
        strengths = np.add.reduceat(1 / ((days & OLDEST_DAY) + FADING_DAYS), starts)
        members, items = np.divmod(days[starts] >> AGE_BITS, 1 << ITEM_BITS)
        order = np.argsort(members + 1 / (1 + strengths))
        return cls(members[order], items[order], strengths[order].astype(np.float32))

    def leading(self, n: int) -> "Habits":
        """Each member's n strongest."""
        chosen = ranks_in_runs(self.members) < n
        return Habits(self.members[chosen], self.items[chosen], self.strengths[chosen])

    def support(self) -> Scores:
        """Each item's standing in the group. It goes by rank, so that playing more gives nobody a greater say."""
        return Scores.tally(self.items, 1 / (ranks_in_runs(self.members) + 1.0))

    def table(self, items: Ints, group_size: int) -> Floats:
        """The strengths of distinct items, as items by members."""
        table = np.zeros((len(items), group_size), np.float32)
        place = places(self.items, items)
        table[place[place >= 0], self.members[place >= 0]] = self.strengths[place >= 0]
        return table


def song_and_artist_habits(catalog: Catalog, histories: Sequence[History]) -> tuple[Habits, Habits]:
    """Each history must hold a play."""
    share = max(FEWEST_PLAYS, PLAYS_PER_GROUP // len(histories))
    songs = np.concatenate([history.songs[-share:] for history in histories])
    ended = np.concatenate([history.ended[-share:] for history in histories])
    kept = np.concatenate([history.skipped[-share:] for history in histories]) < 1
    sizes = np.minimum([len(history) for history in histories], share)
    # Ages run from each member's own last play: someone whose listening has gone unseen keeps their taste.
    ages = np.minimum((np.repeat(ended[np.cumsum(sizes) - 1], sizes) - ended) // DAY, OLDEST_DAY)[kept]
    members, songs = np.repeat(np.arange(len(histories)), sizes)[kept], songs[kept]
    return Habits.of(members, songs, ages), Habits.of(members, catalog.artist[songs], ages)


def ranks_in_runs(keys: Ints) -> Ints:
    """For sorted keys, each one's place among its equals, from 0."""
    sizes = np.bincount(keys)
    return spans(np.zeros_like(sizes), sizes)
