"""Vectors learned from listening: songs and artists that keep the same company point the same way."""

import numpy as np

from recommender.arrays import Floats, Ints, Lists
from recommender.baskets import Baskets
from recommender.catalog import Catalog

DIMENSIONS = 96
FEWEST_BASKETS = 3  # a rarer song gets only its artist's vector


class Vectors:
    """A truncated SVD of the baskets by their songs and artists together."""

    def __init__(self, catalog: Catalog, baskets: Baskets) -> None:
        self._catalog = catalog
        common = np.flatnonzero(np.diff(baskets.holding.starts) >= FEWEST_BASKETS)
        factors, directions = _factorise(baskets.holding, common, baskets.featuring, len(baskets))
        nothing = np.zeros((1, factors.shape[1]), np.float32)
        self.artists: Floats = np.vstack([nothing, factors[len(common) + 1 :], nothing])
        """Unit vectors by artist number. The last, all zeros, stands for artists newer than the fit."""
        self._songs = np.vstack([nothing, factors[: len(common)]])
        self._slot = np.zeros(len(baskets.holding) + 1, np.int32)
        self._slot[common] = np.arange(1, len(common) + 1)
        self.baskets: Floats = directions.astype(np.float16)
        """The mean direction of each basket's songs."""

    def of_artists(self, artists: Ints) -> Floats:
        return self.artists.take(artists, axis=0, mode="clip")

    def of_songs(self, rows: Ints) -> Floats:
        """The songs' own unit vectors: zeros for rare ones."""
        return self._songs.take(self._slot.take(rows, mode="clip"), axis=0)

    def of(self, rows: Ints) -> Floats:
        """Unit vectors that mix each song's own with its artist's: zeros where both are unknown."""
        return unit(self.of_songs(rows) + self.of_artists(self._catalog.artist.take(rows)))


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors * (1 / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-9))
    return scaled


def _factorise(holding: Lists, songs: Ints, featuring: Lists, baskets: int) -> tuple[Floats, Floats]:
    """Unit vectors for the songs, then for every artist; and for the baskets."""
    import scipy.sparse as sp

    if not baskets:
        return np.zeros((0, 1), np.float32), np.zeros((0, 1), np.float32)
    matrix = sp.vstack([holding.matrix(baskets)[songs], featuring.matrix(baskets) / 2], format="csr")
    # Damp hits and long baskets, which would otherwise take all the dimensions.
    matrix = sp.diags_array((matrix.sum(1) + 10) ** -0.2) @ matrix @ sp.diags_array((matrix.sum(0) + 10) ** -0.35)

    # Subspace iteration: a few rounds from a random start come close enough to the leading singular vectors.
    basis = np.random.default_rng(0).standard_normal((baskets, min(DIMENSIONS, *matrix.shape)), np.float32)
    for _ in range(4):
        basis = matrix.T @ (matrix @ basis)
        strengths, axes = np.linalg.eigh((basis.T @ basis).astype(float))
        basis = basis @ (axes / np.sqrt(strengths.clip(strengths[-1] * 1e-6))).astype(np.float32)
    factors = unit(matrix @ basis)
    return factors, unit(matrix.T @ factors)
