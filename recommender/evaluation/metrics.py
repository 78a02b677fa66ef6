"""Ranking metrics for one list. `hits` marks its relevant picks, and `relevant` counts all relevant songs."""

import numpy as np

from recommender.arrays import Bools

PAGE = 10


def precision(hits: Bools, n: int) -> float:
    """The share of the first n picks that are relevant. With n = `relevant` it is R-precision."""
    return float(hits[:n].sum() / n)


def ndcg(hits: Bools, relevant: int, n: int) -> float:
    gains = 1 / np.log2(np.arange(n) + 2)
    return float(gains[np.flatnonzero(hits[:n])].sum() / gains[:relevant].sum())


def clicks(hits: Bools, n: int) -> float:
    """How many pages of ten come before the first relevant pick; the number of pages plus one if there is none."""
    return float(hits[:n].argmax() // PAGE if hits[:n].any() else n // PAGE + 1)
