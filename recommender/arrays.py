"""Numpy helpers for arrays of small non-negative integers. They use lookup tables, and so avoid sorting."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

NO_ROWS: Ints = np.zeros(0, np.int32)


def with_capacity(array: NDArray[Any], size: int, fill: float = 0) -> NDArray[Any]:
    """The array, padded with `fill` to at least `size` rows. It over-allocates, so that appending is cheap."""
    if size <= len(array):
        return array
    larger = np.full((max(size, len(array) * 9 // 8), *array.shape[1:]), fill, array.dtype)
    larger[: len(array)] = array
    return larger


def last_occurrences(keys: Ints) -> tuple[Ints, Ints]:
    """The position of each distinct key's last occurrence, ascending, and each key's index into those."""
    if not len(keys):
        return NO_ROWS, NO_ROWS
    keys = keys.astype(np.intp, copy=False)
    slot = np.empty(int(keys.max()) + 1, np.int32)
    slot[keys] = positions = np.arange(len(keys), dtype=np.int32)
    own_last = slot.take(keys)
    last = (own_last == positions).nonzero()[0]
    number = np.empty(len(keys), np.intp)
    number[last] = np.arange(len(last))
    return last, number.take(own_last)


def factorize(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, in no set order, and each key's index into them."""
    last, index = last_occurrences(keys)
    return keys.take(last).astype(np.intp, copy=False), index


def mask(rows: Ints, size: int) -> Bools:
    """A boolean array of that size, true at `rows`."""
    return mask_of_any([rows], size)


def mask_of_any(parts: Iterable[Ints], size: int) -> Bools:
    """A boolean array, true at the rows of any part. The parts are not concatenated, as they may be large."""
    marked = np.zeros(size, bool)
    for rows in parts:
        marked[rows.astype(np.intp, copy=False)] = True
    return marked


def isin(keys: Ints, among: Ints) -> Bools:
    """Which keys occur in `among`."""
    if not len(among):
        return np.zeros(keys.shape, bool)
    return mask(among, int(among.max()) + 2).take(keys, mode="clip")


def distinct(*keys: Ints) -> Ints:
    """The keys that occur in any of the arrays, once each."""
    return factorize(np.concatenate(keys, dtype=np.intp))[0]


def index_of(keys: Ints, among: Ints) -> Ints:
    """Each key's last position in `among`, or -1."""
    if not len(keys) or not len(among):
        return np.full(len(keys), -1)
    keys, among = keys.astype(np.intp, copy=False), among.astype(np.intp, copy=False)
    slot = np.empty(max(int(keys.max()), int(among.max())) + 1, np.int32)
    slot[keys] = -1
    slot[among] = np.arange(len(among), dtype=np.int32)
    return slot.take(keys)


def group_sums(indices: Ints, weights: NDArray[Any] | None, size: int) -> Floats:
    """`np.bincount` as floats: the total weight, or the count, at each index. It has at least `size` entries."""
    return np.bincount(indices, weights, size).astype(float, copy=False)


def take_or_zero(values: NDArray[Any], index: Ints) -> Floats:
    """The values at those indices, with 0 for index -1."""
    taken: Floats = values.take(index) * (index >= 0) if len(values) else np.zeros(len(index))
    return taken


def top_indices(values: NDArray[Any], n: int) -> Ints:
    """The positions of the n highest values, highest first."""
    if n >= len(values):
        return (-values).argsort(kind="stable")
    some = np.sort((-values).argpartition(n)[:n])
    return some.take((-values.take(some)).argsort(kind="stable"))


def stable_order(keys: Ints) -> Ints:
    """A stable `argsort` of keys that fit in 32 bits. Sorting each key with its position is several times faster."""
    order: Ints = np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF
    return order


def cumcount(keys: Ints) -> Ints:
    """How many equal keys come before each key."""
    order = np.argsort(keys, kind="stable")
    before = np.empty(len(keys), np.intp)
    before[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return before


def concat_ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges from each start to start + size, concatenated."""
    spanned: Ints = (starts - sizes.cumsum() + sizes).repeat(sizes)
    spanned += np.arange(len(spanned))
    return spanned
