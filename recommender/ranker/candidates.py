"""Songs worth ranking, and what is known of each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import Floats, Ints


class Candidates:
    """A feature named "kind.detail", where kind is a value of `Why`, is evidence of that kind."""

    def __init__(self, rows: Ints, features: Mapping[str, ArrayLike]) -> None:
        self.rows = rows
        self.names = list(features)
        columns: Any = np.empty((len(features), len(rows)), np.float32)
        for column, values in enumerate(features.values()):
            columns[column] = values
        self.features: Floats = columns.T


def damped(values: Floats, small: float) -> Floats:
    """A logarithmic scale on which nothing is 0, and `small` is where evidence starts to count."""
    scaled: Floats = np.log1p(values.astype(np.float32) / small)
    return scaled
