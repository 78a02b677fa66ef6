"""An inverted index from character trigrams to the texts that hold them."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

_MIXERS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], np.uint32)


def trigrams(text: str) -> NDArray[np.uint32]:
    """A 32-bit hash of the three characters at each position."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    hashes: NDArray[np.uint32] = codes[:-2] * _MIXERS[0] + codes[1:-1] * _MIXERS[1] + codes[2:] * _MIXERS[2]
    return hashes


def whole_names(names: Iterable[str]) -> NDArray[np.uint32]:
    """A hash of each name, looked up like a trigram. It finds short titles whose trigrams are all common."""
    return np.fromiter((zlib.crc32(name.encode(errors="replace")) for name in names), np.uint32)


def padded(text: str) -> str:
    """Two leading spaces give the first letter a trigram of its own, so that one typed letter finds something."""
    return f"  {text} "


def _pairs(grams: NDArray[np.uint32], rows: NDArray[np.uint32]) -> NDArray[np.uint64]:
    return grams.astype(np.uint64) << np.uint64(32) | rows


class Postings:
    """For each trigram, the rows of the texts that hold it."""

    def __init__(self, texts: Sequence[str], *names: Iterable[str]) -> None:
        """Each of `names` gives every row one whole name."""
        rows = np.repeat(np.arange(len(texts), dtype=np.uint32), [len(text) for text in texts])
        within = _pairs(trigrams("".join(texts)), rows[:-2])[rows[:-2] == rows[2:]]
        every_row = np.arange(len(texts), dtype=np.uint32)
        pairs = np.concatenate([within, *(_pairs(whole_names(column), every_row) for column in names)])
        pairs.sort()
        pairs = pairs[np.r_[True, pairs[1:] != pairs[:-1]]]
        grams = (pairs >> np.uint64(32)).astype(np.uint32)
        self._starts = np.flatnonzero(np.r_[True, grams[1:] != grams[:-1], True])
        self._grams = grams[self._starts[:-1]]
        self._rows = pairs.astype(np.uint32).astype(np.min_scalar_type(len(texts)))

    def spans(self, grams: NDArray[np.uint32]) -> NDArray[np.intp]:
        """Where each trigram's rows start and end; the span of an unknown one is empty."""
        return self._starts[[self._grams.searchsorted(grams, "left"), self._grams.searchsorted(grams, "right")]].T

    def weigh(self, spans: NDArray[np.intp], weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each row up to the last one hit, the summed weights of the trigrams that it holds."""
        rows = np.concatenate([self._rows[start:end] for start, end in spans.tolist()], dtype=np.intp)
        return np.bincount(rows, np.repeat(weights, spans[:, 1] - spans[:, 0])).astype(np.float64, copy=False)
