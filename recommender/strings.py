"""Many strings in little memory."""

from collections.abc import Iterable
from copy import copy

import numpy as np

from recommender.arrays import Ints


class PackedStrings:
    """Strings by row, as one array of UTF-8. That is a third of a list's size, and a saved model can map it.

    A string that is set later, at any row, is kept beside the array. A row that has none gives the empty string.
    """

    def __init__(self, strings: Iterable[str] = ()) -> None:
        encoded = list(map(str.encode, strings))
        self._text = np.frombuffer(b"".join(encoded), np.uint8)
        self._starts = np.cumsum([0, *map(len, encoded)]).astype(np.min_scalar_type(len(self._text)))
        self._later: dict[int, str] = {}

    def __getitem__(self, row: int) -> str:
        if row in self._later:
            return self._later[row]
        bounds = self._starts[row : row + 2].tolist()
        return self._text[bounds[0] : bounds[1]].tobytes().decode() if len(bounds) == 2 else ""

    def __setitem__(self, row: int, string: str) -> None:
        self._later[row] = string

    def take(self, rows: Ints) -> list[str]:
        """The strings of many rows."""
        starts, ends = (self._starts.take(rows + step, mode="clip").tolist() for step in (0, 1))
        text, later = self._text.data, self._later
        return [
            later[row] if row in later else str(text[start:end], "utf-8")
            for row, start, end in zip(rows.tolist(), starts, ends, strict=True)
        ]

    def copy(self) -> "PackedStrings":
        other = copy(self)
        other._later = self._later.copy()
        return other
