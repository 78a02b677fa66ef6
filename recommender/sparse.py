"""Sparse vectors and matrices over catalog rows, in plain numpy.

scipy.sparse is used only to fit: a query needs products that read just the first few items of each row, which it lacks.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from recommender.arrays import (
    NO_ROWS,
    Bools,
    Floats,
    Ints,
    concat_ranges,
    factorize,
    group_sums,
    index_of,
    stable_order,
    take_or_zero,
    top_indices,
)


@dataclass(frozen=True, slots=True)
class SparseVector:
    """A value for each of some distinct rows. Indexing it selects entries by position."""

    rows: Ints
    values: Floats

    @classmethod
    def accumulate(cls, rows: Ints, weights: Floats | None = None) -> Self:
        """The summed weight, or the count, of each row."""
        found, place = factorize(rows)
        return cls(found, group_sums(place, weights, len(found)))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Ints | Bools | slice) -> "SparseVector":
        return SparseVector(self.rows[which], self.values[which])

    def __mul__(self, factor: Floats | float) -> "SparseVector":
        return SparseVector(self.rows, self.values * factor)

    def __add__(self, other: "SparseVector") -> "SparseVector":
        if not len(other):
            return self
        return SparseVector.accumulate(
            np.concatenate([self.rows, other.rows]), np.concatenate([self.values, other.values])
        )

    def normalized(self) -> "SparseVector":
        """Scaled to sum to 1."""
        return self * (1 / (self.values.sum() or 1))

    def top(self, n: int) -> "SparseVector":
        """The n highest entries, highest first."""
        return self[top_indices(self.values, n)]

    def top_unsorted(self, n: int) -> "SparseVector":
        """The n highest entries, in any order."""
        return self[self.values.argpartition(-n)[-n:]] if 0 < n < len(self) else self[:n]

    def dense(self, size: int) -> Floats:
        """The vector as a numpy array of that size."""
        values = np.zeros(size, np.float32)
        values[self.rows] = self.values
        return values

    def at(self, rows: Ints) -> Floats:
        """The values of `rows`, with 0 for those absent."""
        return take_or_zero(self.values, index_of(rows, self.rows))


EMPTY_VECTOR = SparseVector(NO_ROWS, np.zeros(0))


@dataclass(frozen=True, slots=True)
class CsrMatrix:
    """A compressed sparse row matrix: an ordered list of items, with optional weights, for each key from 0 up.

    Keys beyond the last have no items.
    """

    starts: Ints
    items: Ints
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.starts) - 1

    @classmethod
    def of(cls, keys: Ints, items: Ints, weights: Floats | None = None) -> Self:
        """Group the items by key, keeping their order."""
        order = stable_order(keys)
        starts = np.concatenate([[0], np.cumsum(np.bincount(keys))])
        return cls(starts, items[order].astype(np.int32), None if weights is None else weights[order].astype("f4"))

    def __getitem__(self, key: int) -> Ints:
        return self.items[self.starts[key] : self.starts[key + 1]] if key < len(self) else NO_ROWS

    def to_scipy(self, width: int) -> Any:
        """The matrix as a scipy sparse array with `width` columns."""
        from scipy.sparse import csr_array  # only a fit needs it, and it is slow to import

        weights = np.ones(len(self.items), np.float32) if self.weights is None else self.weights
        return csr_array((weights, self.items, self.starts), (len(self), width))

    def sizes(self, keys: Ints) -> Ints:
        """The number of items of each key."""
        sizes: Ints = self.starts.take(keys + 1, mode="clip") - self.starts.take(keys, mode="clip")
        return sizes

    def locate(self, keys: Ints, limit: int | Ints | None = None) -> tuple[Ints, Ints]:
        """The positions in `items` of each key's first `limit` items, concatenated, and how many each key has."""
        starts = self.starts.take(keys, mode="clip")
        sizes = self.starts.take(keys + 1, mode="clip") - starts
        if limit is not None:
            sizes = np.minimum(sizes, limit)
        return concat_ranges(starts, sizes), sizes

    def gather(self, keys: Ints, limit: int | Ints | None = None) -> tuple[Ints, Ints]:
        """Each key's first `limit` items, concatenated, and how many each key has."""
        where, sizes = self.locate(keys, limit)
        return self.items.take(where), sizes

    def weighted_sum(self, keys: SparseVector, limit: int | None = None) -> SparseVector:
        """The vector-matrix product, using only the first `limit` items of each key."""
        where, sizes = self.locate(keys.rows, limit)
        values = keys.values.astype(float, copy=False).repeat(sizes)
        if self.weights is not None:
            values *= self.weights.take(where)
        return SparseVector.accumulate(self.items.take(where), values)
