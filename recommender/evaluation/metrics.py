"""Figures for one list. `hits` says which of its picks are right, of `relevant` right songs in all."""

import numpy as np

from recommender.arrays import Bools

PAGE = 10


def precision(hits: Bools, n: int) -> float:
    """The share of the first n places that hold a right song. With n = `relevant` it is R-precision."""
    return float(hits[:n].sum() / n)


def ndcg(hits: Bools, relevant: int, n: int) -> float:
    gains = 1 / np.log2(np.arange(n) + 2)
    return float(gains[np.flatnonzero(hits[:n])].sum() / gains[:relevant].sum())


def clicks(hits: Bools, n: int) -> float:
    """How many pages of ten come before the first right song; one more than all of them if none does."""
    return float(hits[:n].argmax() // PAGE if hits[:n].any() else n // PAGE + 1)
