"""Songs that one member's history rules out for the whole group."""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import NO_ROWS, Bools, Ints, mask_of_any
from recommender.data.history import History
from recommender.group.affinities import PLAYS_PER_GROUP

MIN_SKIPS = 3
NEARLY_ALWAYS = 0.8
MIN_PLAYS = 4_000  # of each member, searched for skips however large the group


def heard_by_any(histories: Sequence[History], catalog_size: int) -> Bools:
    """For each row of the catalog, whether any member has played it."""
    return mask_of_any((history.songs for history in histories), catalog_size)


def skipped_by_any(histories: Sequence[History], catalog_size: int) -> Bools:
    """For each row of the catalog, whether any one member nearly always skips it."""
    skipped, share = np.zeros(catalog_size, bool), max(MIN_PLAYS, PLAYS_PER_GROUP // len(histories))
    for history in histories:
        skipped[_nearly_always_skipped(history[-share:])] = True
    return skipped


def _nearly_always_skipped(history: History) -> Ints:
    """Plays whose outcome is unknown count neither way."""
    skipped, skips = np.unique(history.songs.compress(history.skipped == 1), return_counts=True)
    often = skips >= MIN_SKIPS
    if not often.any():
        return NO_ROWS
    finished = np.sort(history.songs.compress(history.skipped == 0))
    skipped, skips = skipped[often], skips[often]
    finishes = finished.searchsorted(skipped, "right") - finished.searchsorted(skipped)
    vetoed: Ints = skipped[skips >= NEARLY_ALWAYS * (skips + finishes)]
    return vetoed
