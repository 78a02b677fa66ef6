"""Skip features from the other members: how much more or less than usual they skip a song and its artist."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

import numpy as np

from recommender.arrays import NO_ROWS, Floats, Ints
from recommender.data.corpus import Corpus
from recommender.data.history import History
from recommender.skips.timeline import RECENT_PLAYS, SkipQueries
from recommender.sparse import SparseVector

NO_SPAN = (0, 0)


class _ResidualTable:
    """Each member's skip rate on some songs or artists, less their usual rate. Every member has equal weight."""

    def __init__(self, votes: dict[int, SparseVector]) -> None:
        keys = np.concatenate([NO_ROWS, *(vote.rows for vote in votes.values())])
        values = np.concatenate([np.zeros(0, np.float32), *(vote.values for vote in votes.values())])
        self._votes = SparseVector(keys, values)  # joined, since two arrays for each member are slow to load
        self._spans = dict(zip(votes, pairwise(accumulate(map(len, votes.values()), initial=0)), strict=True))
        size = keys.max(initial=0) + 2  # the last entry stays 0, for keys beyond the others
        self._voters, self._sums = np.bincount(keys, minlength=size), np.bincount(keys, values, size).astype(float)

    def forget(self, member: int) -> None:
        vote = self._votes[slice(*self._spans.pop(member, NO_SPAN))]
        self._voters[vote.rows] -= 1
        self._sums[vote.rows] -= vote.values

    def without(self, member: int, keys: Ints) -> tuple[Floats, Floats]:
        """For each key, the log of how many other members know it, and their mean residual, shrunk towards 0."""
        own = self._votes[slice(*self._spans.get(member, NO_SPAN))]
        place = own.rows.searchsorted(keys)
        voted = np.append(own.rows, np.int32(-1))[place] == keys
        voters = self._voters.take(keys, mode="clip") - voted
        sums = self._sums.take(keys, mode="clip") - voted * np.append(own.values, np.float32(0))[place]
        return np.log1p(voters), sums / (voters + 2)


class CommunityResiduals:
    """Every member's residuals at one time. Queries before `since` get zeros, so that no future leaks in."""

    def __init__(self, corpus: Corpus, histories: Iterable[tuple[int, History]], since: int | None = None) -> None:
        self._since = since
        songs, artists = {}, {}
        for member, history in histories:
            recent = history[-RECENT_PLAYS:]
            known = recent[recent.skipped >= 0]
            if len(known):
                excess = known.skipped - known.skipped.mean()
                songs[member] = _vote(known.songs, excess)
                by_artist = _vote(corpus.catalog.artist[known.songs], excess)
                artists[member] = by_artist[by_artist.rows > 0]
        self._songs, self._artists = _ResidualTable(songs), _ResidualTable(artists)

    def forget(self, member: int) -> None:
        self._songs.forget(member)
        self._artists.forget(member)

    def features(self, member: int, queries: SkipQueries, artists: Ints) -> dict[str, Floats]:
        visible = True if self._since is None else queries.at >= self._since
        columns: dict[str, Floats] = {}
        for name, table, keys in (("song", self._songs, queries.songs), ("artist", self._artists, artists)):
            voters, vote = table.without(member, keys)
            columns |= {f"others who know {name}": voters * visible, f"others on {name}": vote * visible}
        return columns


def _vote(keys: Ints, excess: Floats) -> SparseVector:
    rows, place, plays = np.unique(keys, return_inverse=True, return_counts=True)
    return SparseVector(rows, (np.bincount(place, excess) / (plays + 2)).astype(np.float32))
