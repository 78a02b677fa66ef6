"""Song, artist and basket embeddings. Songs and artists that occur in the same baskets have a high cosine."""

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.data.baskets import Baskets
from recommender.data.catalog import Catalog
from recommender.sparse import CsrMatrix

DIMENSIONS = 96
ROUNDS = 2  # of two iterations each, which is as far as single precision goes between orthogonalisations
MIN_BASKETS = 3  # a rarer song gets only its artist's vector
BYTE_STEPS = 127  # a song's vector is stored as a byte for each dimension, which moves a cosine by about 0.003


class Embeddings:
    """A truncated SVD of the matrix of songs and artists by baskets."""

    def __init__(self, catalog: Catalog, baskets: Baskets) -> None:
        self._catalog = catalog
        common = np.flatnonzero(np.diff(baskets.by_song.starts) >= MIN_BASKETS)
        factors, directions = _factorise(baskets.by_song, common, baskets.by_artist, len(baskets))
        nothing = np.zeros((1, factors.shape[1]), np.float32)
        self.artists: Floats = np.vstack([nothing, factors[len(common) + 1 :], nothing])
        """Unit vectors by artist number. The last, all zeros, stands for artists newer than the fit."""
        self._songs = np.rint(BYTE_STEPS * np.vstack([nothing, factors[: len(common)]])).astype(np.int8)
        self._slot = np.zeros(len(baskets.by_song) + 1, np.int32)
        self._slot[common] = np.arange(1, len(common) + 1)
        self.baskets: Floats = directions.astype(np.float16)
        """The mean direction of each basket's songs."""

    def of_artists(self, artists: Ints) -> Floats:
        return self.artists.take(artists, axis=0, mode="clip")

    def of_songs(self, rows: Ints) -> Floats:
        """The songs' own unit vectors: zeros for rare ones."""
        vectors: Floats = self._songs.take(self._slot.take(rows, mode="clip"), axis=0) / np.float32(BYTE_STEPS)
        return vectors

    def of(self, rows: Ints) -> Floats:
        """Unit vectors that mix each song's own with its artist's: zeros where both are unknown."""
        return l2_normalize(self.of_songs(rows) + self.of_artists(self._catalog.artist.take(rows)))


def l2_normalize(vectors: Floats) -> Floats:
    scaled: Floats = vectors * (1 / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-9))
    return scaled


def _factorise(by_song: CsrMatrix, songs: Ints, by_artist: CsrMatrix, baskets: int) -> tuple[Floats, Floats]:
    """Unit vectors for the songs, then for every artist; and for the baskets."""
    if not baskets:
        return np.zeros((0, 1), np.float32), np.zeros((0, 1), np.float32)
    import scipy.sparse as sp  # only a fit needs these, and they are slow to import
    from scipy.linalg import qr

    matrix = sp.vstack([by_song.to_scipy(baskets)[songs], by_artist.to_scipy(baskets) / 2], format="csr")
    # Down-weight popular songs and long baskets, which would otherwise dominate every dimension.
    matrix = sp.diags_array((matrix.sum(1) + 10) ** -0.2) @ matrix @ sp.diags_array((matrix.sum(0) + 10) ** -0.35)
    matrix = matrix.astype(np.float32)

    # Subspace iteration. Cosines need only the span of the leading singular vectors, and scikit-learn's
    # `randomized_svd` takes twice as long to find the vectors themselves.
    axes = np.random.default_rng(0).standard_normal((baskets, min(DIMENSIONS, *matrix.shape)), np.float32)
    for _ in range(ROUNDS):
        axes = matrix.T @ (matrix @ axes)
        axes, _ = qr(matrix.T @ (matrix @ axes), mode="economic", check_finite=False)
    factors = l2_normalize(matrix @ axes)
    return factors, l2_normalize(matrix.T @ factors)
