"""Songs worth ranking, and what is known of each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats, Ints

Features = dict[str, NDArray[Any] | float]


class Candidates:
    """A feature named "kind.detail", where kind is a value of `Why`, is evidence of that kind.

    A feature is one number for all, or an array. One that stops short is 0 for the remaining candidates.
    """

    def __init__(self, rows: Ints, features: Mapping[str, NDArray[Any] | float]) -> None:
        self.rows = rows
        self.names = tuple(features)
        columns = np.zeros((len(features), len(rows)), np.float32)
        for column, values in enumerate(features.values()):
            columns[column, : len(values) if isinstance(values, np.ndarray) else None] = values
        self.features: Floats = columns.T


def damped(values: Floats | Ints, small: float) -> Floats:
    """A logarithmic scale on which nothing is 0, and `small` is where evidence starts to count."""
    scaled: Floats = np.log(values * (1 / small) + 1, dtype=np.float32)  # log1p takes three times as long
    return scaled
