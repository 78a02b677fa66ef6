"""Turns a ranking into a list worth hearing."""

import numpy as np

from recommender.arrays import Bools, Floats, Ints, Scores, occurrence
from recommender.catalog import Catalog
from recommender.options import Options


def capped(catalog: Catalog, rows: Ints, options: Options) -> Ints:
    """The positions of the ranked songs that one version of a song, and then the artist cap, let through."""
    kept = np.arange(len(rows))
    if options.one_version:
        works = catalog.work[rows]
        kept = kept[(occurrence(works) == 0) | (works == 0)]
    if options.artist_cap is not None:
        kept = kept[occurrence(catalog.artist[rows[kept]]) < options.artist_cap]
    return kept


def blended(special: Bools, share: float) -> Ints:
    """An order in which every prefix has about that share of special songs, until one sort runs out."""
    turn = occurrence(special.astype(np.int8)) + 0.5
    return np.argsort(turn / np.where(special, share + 1e-9, 1 - share + 1e-9), kind="stable")


def nudged(ranked: Scores, nudges: Floats) -> Scores:
    """Re-rank by place, since methods' scores have no common scale. A nudge of 1 moves the 50th song to about 10th."""
    return Scores(ranked.rows, 1.3 * nudges - np.log(np.arange(len(ranked)) + 5)).top(len(ranked))
