"""Small numpy building blocks whose cost follows the rows touched, not the size of the catalog."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

NO_ROWS: Ints = np.zeros(0, np.int32)
MANY = 10_000  # items, from which a sum over every row can beat numbering those touched


def grown(array: NDArray[Any], size: int, fill: float = 0) -> NDArray[Any]:
    """The array with room for `size` rows. Spare room makes frequent small additions cheap."""
    if size <= len(array):
        return array
    larger = np.full((max(size, len(array) * 9 // 8), *array.shape[1:]), fill, array.dtype)
    larger[: len(array)] = array
    return larger


def _highest(keys: Ints) -> int:
    return int(keys[keys.argmax()])  # a third of the time of `max` on a short array


def lasts(keys: Ints) -> tuple[Ints, Ints]:
    """Where each distinct key last occurs, in order, and each key's place among those. Linear: it never sorts."""
    if not len(keys):
        return NO_ROWS, NO_ROWS
    keys = keys.astype(np.intp, copy=False)
    slot = np.empty(_highest(keys) + 1, np.int32)
    slot[keys] = positions = np.arange(len(keys), dtype=np.int32)
    own_last = slot.take(keys)
    last = (own_last == positions).nonzero()[0]
    number = np.empty(len(keys), np.intp)
    number[last] = np.arange(len(last))
    return last, number.take(own_last)


def numbered(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, in no set order, and each key's place among them."""
    last, place = lasts(keys)
    return keys.take(last).astype(np.intp, copy=False), place


def mask(rows: Ints, size: int) -> Bools:
    """True at those rows."""
    return mask_of_any([rows], size)


def mask_of_any(parts: Iterable[Ints], size: int) -> Bools:
    """True at the rows of any part. It never joins them, since they may be every play on a server."""
    marked = np.zeros(size, bool)
    for rows in parts:
        marked[rows.astype(np.intp, copy=False)] = True
    return marked


def within(keys: Ints, among: Ints) -> Bools:
    """Which keys occur in `among`."""
    if not len(among):
        return np.zeros(keys.shape, bool)
    return mask(among, _highest(among) + 2).take(keys, mode="clip")


def distinct(*keys: Ints) -> Ints:
    """The keys that occur in any of the arrays, once each."""
    return numbered(np.concatenate(keys, dtype=np.intp))[0]


def places(keys: Ints, among: Ints) -> Ints:
    """Each key's last position in `among`, or -1."""
    if not len(keys) or not len(among):
        return np.full(len(keys), -1)
    keys, among = keys.astype(np.intp, copy=False), among.astype(np.intp, copy=False)
    slot = np.empty(max(_highest(keys), _highest(among)) + 1, np.int32)
    slot[keys] = -1
    slot[among] = np.arange(len(among), dtype=np.int32)
    return slot.take(keys)


def sums(places: Ints, weights: NDArray[Any] | None, size: int) -> Floats:
    """The total weight, or the count, at each place up to `size` or the highest place."""
    return np.bincount(places, weights, size).astype(float, copy=False)


def picked(values: NDArray[Any], place: Ints) -> Floats:
    """The values at those places, with 0 for -1."""
    picked: Floats = values.take(place) * (place >= 0) if len(values) else np.zeros(len(place))
    return picked


def best(values: NDArray[Any], n: int) -> Ints:
    """The positions of the n highest values, highest first."""
    if n >= len(values):
        return (-values).argsort(kind="stable")
    some = np.sort((-values).argpartition(n)[:n])
    return some.take((-values.take(some)).argsort(kind="stable"))


def occurrence(keys: Ints) -> Ints:
    """How many equal keys come before each key."""
    order = np.argsort(keys, kind="stable")
    before = np.empty(len(keys), np.intp)
    before[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return before


def spans(starts: Ints, sizes: Ints) -> Ints:
    """The ranges start..start+size, end to end."""
    spanned: Ints = (starts - sizes.cumsum() + sizes).repeat(sizes)
    spanned += np.arange(len(spanned))
    return spanned


@dataclass  # not frozen, which would double the cost of making one
class Scores:
    """A sparse vector: one value for each of some distinct rows."""

    rows: Ints
    values: Floats

    @classmethod
    def tally(cls, rows: Ints, weights: Floats | None = None) -> Self:
        """The summed weight, or the count, of each row."""
        found, place = numbered(rows)
        return cls(found, sums(place, weights, len(found)))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Ints | Bools | slice) -> "Scores":
        if isinstance(which, slice):
            return Scores(self.rows[which], self.values[which])
        if which.dtype == bool:
            which = which.nonzero()[0]  # several times quicker than a mask that has no pattern
        return Scores(self.rows.take(which), self.values.take(which))

    def __mul__(self, factor: Floats | float) -> "Scores":
        return Scores(self.rows, self.values * factor)

    def __add__(self, other: "Scores") -> "Scores":
        if not len(other):
            return self
        return Scores.tally(np.concatenate([self.rows, other.rows]), np.concatenate([self.values, other.values]))

    def shares(self) -> "Scores":
        """Scaled to sum to 1."""
        return self * (1 / (self.values.sum() or 1))

    def top(self, n: int) -> "Scores":
        return self[best(self.values, n)]

    def some(self, n: int) -> "Scores":
        """The same as `top`, without the cost of sorting them."""
        return self[self.values.argpartition(-n)[-n:]] if 0 < n < len(self) else self[:n]

    def dense(self, size: int) -> Floats:
        """For looking up many times."""
        values = np.zeros(size, np.float32)
        values[self.rows] = self.values
        return values

    def at(self, rows: Ints) -> Floats:
        """The values of `rows`, with 0 for those absent."""
        return picked(self.values, places(rows, self.rows))


NO_SCORES = Scores(NO_ROWS, np.zeros(0))


@dataclass(frozen=True, slots=True)
class Lists:
    """A list of items for each key from 0 up, stored end to end. Keys beyond the last have empty lists."""

    starts: Ints
    items: Ints
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.starts) - 1

    @classmethod
    def of(cls, keys: Ints, items: Ints, weights: Floats | None = None) -> Self:
        """Group the items by key, keeping their order."""
        order = np.argsort(keys, kind="stable")
        starts = np.concatenate([[0], np.cumsum(np.bincount(keys))])
        return cls(starts, items[order].astype(np.int32), None if weights is None else weights[order].astype("f4"))

    def __getitem__(self, key: int) -> Ints:
        return self.items[self.starts[key] : self.starts[key + 1]] if key < len(self) else NO_ROWS

    def matrix(self, width: int) -> Any:
        """The lists as the rows of a scipy sparse array."""
        from scipy.sparse import csr_array  # only a fit needs it, and it is slow to import

        weights = np.ones(len(self.items), np.float32) if self.weights is None else self.weights
        return csr_array((weights, self.items, self.starts), (len(self), width))

    def sizes(self, keys: Ints) -> Ints:
        sizes: Ints = self.starts.take(keys + 1, mode="clip") - self.starts.take(keys, mode="clip")
        return sizes

    def locate(self, keys: Ints, limit: int | Ints | None = None) -> tuple[Ints, Ints]:
        """Where the first `limit` items of each key are stored, and how many each key has."""
        starts = self.starts.take(keys, mode="clip")
        sizes = self.starts.take(keys + 1, mode="clip") - starts
        if limit is not None:
            sizes = np.minimum(sizes, limit)
        return spans(starts, sizes), sizes

    def gather(self, keys: Ints, limit: int | Ints | None = None) -> tuple[Ints, Ints]:
        """The first `limit` items of each key, end to end, and how many each key gave."""
        where, sizes = self.locate(keys, limit)
        return self.items.take(where), sizes

    def spread(self, keys: Scores, limit: int | None = None) -> Scores:
        """Hand each key's value to its first `limit` items, times their own weights, and sum by item."""
        where, sizes = self.locate(keys.rows, limit)
        values = keys.values.astype(float, copy=False).repeat(sizes)
        if self.weights is not None:
            values *= self.weights.take(where)
        items = self.items.take(where)
        if len(items) < MANY or len(items) < _highest(items) // 8:
            return Scores.tally(items, values)
        totals = sums(items, values, 0)
        found = (totals > 0).nonzero()[0]
        return Scores(found, totals.take(found))
