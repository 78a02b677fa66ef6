"""What a set of members may be shown."""

import numpy as np

from recommender.arrays import Bools, Ints, grown
from recommender.baskets import Baskets
from recommender.catalog import Catalog
from recommender.related import Related


class Audience:
    """Sees public songs, the songs given to `admit`, and those that outside services call similar to the latter.

    With `members` None it is everyone, and sees everything.
    """

    def __init__(self, members: frozenset[int] | None, catalog: Catalog, baskets: Baskets, related: Related) -> None:
        self.members = members
        self._catalog, self._baskets, self._related = catalog, baskets, related
        self._owners = np.array([owner is None or owner in self for owner in baskets.members])
        self._own: Bools = np.zeros(0, bool)
        self._seen: Bools = np.zeros(0, bool)

    def __contains__(self, member: int) -> bool:
        return self.members is None or member in self.members

    def admit(self, rows: Ints) -> None:
        """Note songs from the audience's own histories and playlists."""
        self._make_room()
        self._own[rows] = self._seen[rows] = self._seen[self._related.reached(rows)] = True

    def relate(self, rows: Ints) -> None:
        """Note that these songs have new similar songs."""
        self._make_room()
        self.admit(rows[self._own[rows]])

    def sees(self, rows: Ints) -> Bools:
        if self.members is None:
            return np.ones(len(rows), bool)
        self._make_room()
        seen: Bools = self._seen.take(rows) | self._catalog.public.take(rows)
        return seen

    def sees_baskets(self, baskets: Ints) -> Bools:
        """Which baskets reasons may count."""
        seen: Bools = self._owners[self._baskets.owner.take(baskets)] & self._baskets.usable(baskets)
        return seen

    def _make_room(self) -> None:
        self._own, self._seen = grown(self._own, len(self._catalog)), grown(self._seen, len(self._catalog))
