"""Rolling sums over earlier plays, for many queries at once. A query's cut is the number of plays that it may see."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints


def prefix_sums(values: NDArray[Any]) -> Floats:
    """Along the last axis, the sum of the first k values for every k from 0."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.cumsum(values, axis=-1, out=sums[..., 1:])
    return sums


def window_sums(sums: Floats, cuts: Ints, size: int) -> Floats:
    """From prefix sums, the sum of the last `size` values before each cut."""
    return sums.take(cuts) - sums.take(cuts - size, mode="clip")


@dataclass(frozen=True, slots=True)
class PriorPlays:
    """For each query, the earlier plays that share a key with it, such as the song."""

    _plays: Ints
    _sums: Floats
    _first: Ints
    _end: Ints

    @classmethod
    def find(cls, play_keys: Ints, values: Floats, keys: Ints, cuts: Ints, limit: int | None = None) -> Self:
        """Match each key with the plays before its cut, or the last `limit` of them.

        `values` has a row for each quantity and a column for each play.
        """
        stride = len(play_keys) + 1
        plays = np.flatnonzero(np.isin(play_keys, keys))
        slots = np.sort(play_keys[plays].astype(np.int64) * stride + plays)  # by key, then by position
        plays, bases = slots % stride, keys.astype(np.int64) * stride
        first, end = slots.searchsorted(bases), slots.searchsorted(bases + cuts)
        first = np.maximum(first, end - (limit or stride))
        return cls(np.append(plays, -1), prefix_sums(values.take(plays, axis=1)), first, end)

    @property
    def count(self) -> Ints:
        return self._end - self._first

    def sums(self, last: int | None = None) -> Floats:
        """Each quantity summed over these plays, or over the last few of them."""
        start = self._first if last is None else np.maximum(self._first, self._end - last)
        return self._sums.take(self._end, axis=1) - self._sums.take(start, axis=1)

    def latest(self, back: int = 1) -> Ints:
        """The position of the latest of these plays, or of one further back; -1 when there is none."""
        return self._plays[np.where(self.count >= back, self._end - back, -1)]

    def earliest(self) -> Ints:
        return self._plays[np.where(self.count > 0, self._first, -1)]
