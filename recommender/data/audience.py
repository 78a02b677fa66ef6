"""Which songs and baskets a set of members may be shown."""

import numpy as np

from recommender.arrays import Bools, Ints, with_capacity
from recommender.data.baskets import Baskets
from recommender.data.catalog import Catalog
from recommender.data.related import RelatedSongs


class Audience:
    """Can see public songs, songs given to `add_songs`, and songs that outside services relate to the latter.

    With `members` None it is everyone, and can see everything.
    """

    def __init__(
        self, members: frozenset[int] | None, catalog: Catalog, baskets: Baskets, related: RelatedSongs
    ) -> None:
        self.members = members
        self._catalog, self._baskets, self._related = catalog, baskets, related
        self._owners = np.array([owner is None or owner in self for owner in baskets.members])
        self._own: Bools = np.zeros(0, bool)
        self._seen: Bools = np.zeros(0, bool)

    def __contains__(self, member: int) -> bool:
        return self.members is None or member in self.members

    def add_songs(self, rows: Ints) -> None:
        """Add songs from the audience's own histories and playlists."""
        self._grow_masks()
        self._own[rows] = self._seen[rows] = self._seen[self._related.similar_to(rows)] = True

    def add_related(self, rows: Ints) -> None:
        """Update visibility after these songs gained related songs."""
        self._grow_masks()
        self.add_songs(rows[self._own[rows]])

    def can_see(self, rows: Ints) -> Bools:
        if self.members is None:
            return np.ones(len(rows), bool)
        self._grow_masks()
        seen: Bools = self._seen.take(rows) | self._catalog.public.take(rows)
        return seen

    def can_see_baskets(self, baskets: Ints) -> Bools:
        """Which of the baskets may be counted in a reason."""
        seen: Bools = self._owners[self._baskets.owner.take(baskets)] & self._baskets.usable(baskets)
        return seen

    def _grow_masks(self) -> None:
        self._own, self._seen = (
            with_capacity(self._own, len(self._catalog)),
            with_capacity(self._seen, len(self._catalog)),
        )
