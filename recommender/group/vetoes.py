"""Songs that one member's history rules out for the whole group."""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import NO_ROWS, Bools, Ints
from recommender.history import History

FEWEST_SKIPS = 3
NEARLY_ALWAYS = 0.8


def heard_by_any(histories: Sequence[History], catalog_size: int) -> Bools:
    """For each row of the catalog."""
    heard = np.zeros(catalog_size, bool)
    for history in histories:
        heard.put(history.songs, True)
    return heard


def nearly_always_skipped(history: History) -> Ints:
    """Plays whose outcome is unknown count neither way."""
    skipped, skips = np.unique(history.songs.compress(history.skipped == 1), return_counts=True)
    often = skips >= FEWEST_SKIPS
    if not often.any():
        return NO_ROWS
    finished = np.sort(history.songs.compress(history.skipped == 0))
    skipped, skips = skipped[often], skips[often]
    finishes = finished.searchsorted(skipped, "right") - finished.searchsorted(skipped)
    vetoed: Ints = skipped[skips >= NEARLY_ALWAYS * (skips + finishes)]
    return vetoed
