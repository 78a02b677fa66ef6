"""Operations that reorder or thin out a ranked list."""

import numpy as np

from recommender.arrays import Bools, Floats, Ints, cumcount
from recommender.data.catalog import Catalog
from recommender.options import Options
from recommender.sparse import SparseVector


def apply_caps(catalog: Catalog, rows: Ints, options: Options) -> Ints:
    """The positions of the ranked songs that pass the one-version rule and then the artist cap."""
    kept = np.arange(len(rows))
    if options.one_version:
        version_groups = catalog.version_group[rows]
        kept = kept[(cumcount(version_groups) == 0) | (version_groups == 0)]
    if options.artist_cap is not None:
        kept = kept[cumcount(catalog.artist[rows[kept]]) < options.artist_cap]
    return kept


def interleave(special: Bools, share: float) -> Ints:
    """An order in which every prefix has about that share of `special` songs, until either sort runs out.

    Special songs come late in their stretch (third, sixth and ninth for a third), so the surest picks lead.
    """
    turn = cumcount(special.astype(np.int8)) + np.where(special, 1, 0.5)
    return np.argsort(turn / np.where(special, share + 1e-9, 1 - share + 1e-9), kind="stable")


def boost(ranked: SparseVector, boosts: Floats) -> SparseVector:
    """Re-sort by rank plus boost, as methods' scores have no common scale. A boost of 1 moves 50th to about 10th."""
    return SparseVector(ranked.rows, 1.3 * boosts - np.log(np.arange(len(ranked)) + 5)).top(len(ranked))
