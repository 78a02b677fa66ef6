"""How much each song of a list co-occurs with the rest, in playlists and sessions. NaN where nothing is known."""

import numpy as np

from recommender.arrays import Bools, Floats, Ints
from recommender.data.corpus import Corpus
from recommender.data.embeddings import l2_normalize
from recommender.sparse import CsrMatrix

MAX_COMPARED = 2_000  # a longer list is represented by a sample
MAX_BASKETS = 1_000  # of each song or artist, the latest
ROWS_AT_ONCE = 200  # compared with the sample, to bound memory
SHARPNESS = 4  # the density kernel's concentration
SAME_LIST = 0.7  # a basket with this share of its songs in the list is taken to be the list itself


def density(vectors: Floats, others: Floats | None = None) -> Floats:
    """The log kernel density at each unit vector, estimated from `others` or else from the other vectors."""
    known, result = np.flatnonzero(vectors.any(1)), np.full(len(vectors), np.nan)
    sample = np.random.default_rng(0).permutation(known)[:MAX_COMPARED]
    compared = vectors[sample] if others is None else others
    if len(compared) >= 3:
        for part in np.array_split(known, len(known) // ROWS_AT_ONCE + 1):
            counted = part[:, None] != sample if others is None else True
            result[part] = np.log(np.exp(SHARPNESS * vectors[part] @ compared.T).mean(1, where=counted))
    return result


def song_embeddings(corpus: Corpus, rows: Ints) -> Floats:
    """Embeddings that weight the song above its artist, so that an artist's untypical song stands out."""
    return l2_normalize(
        corpus.embeddings.of_songs(rows) + 0.3 * corpus.embeddings.of_artists(corpus.catalog.artist[rows])
    )


def background_embeddings(corpus: Corpus) -> Floats:
    """The embeddings of an even sample of all baskets' songs."""
    songs = corpus.baskets.songs.items
    return song_embeddings(corpus, songs[:: len(songs) // MAX_COMPARED + 1])


def independent_baskets(corpus: Corpus, rows: Ints, member: int | None) -> Bools:
    """Which baskets count as evidence: all but the list itself, and those of the member whose history it is."""
    baskets = corpus.baskets
    shared = np.bincount(baskets.by_song.gather(rows, MAX_BASKETS)[0], minlength=len(baskets))
    usable: Bools = (shared < SAME_LIST * baskets.sizes) | (shared < min(5, len(rows)))
    return usable if member is None else usable & (baskets.owner != baskets.number(member))


def lift(index: CsrMatrix, keys: Ints, sizes: Ints, usable: Bools) -> Floats:
    """The log of how much likelier each song or artist is in baskets like the rest of the list than in any basket."""
    keys, place, repeats = np.unique(keys, return_inverse=True, return_counts=True)
    where, counts = index.locate(keys, MAX_BASKETS)
    counted = usable[index.items[where]]
    where, key = where[counted], np.repeat(np.arange(len(keys)), counts)[counted]
    basket = index.items[where]
    counts = np.bincount(key, minlength=len(keys))
    # Rare songs and short baskets are better evidence of similarity.
    votes = (np.sqrt(repeats) * (counts + 5.0) ** -0.4)[key] / np.sqrt(sizes + 20)[basket]
    votes *= 1 if index.weights is None else index.weights[where]
    similarity = np.bincount(basket, votes, len(sizes))
    cubed, rest = similarity**3, similarity[basket] - votes
    with_own, without_own = cubed[basket], rest * rest * rest  # several times faster than a power
    total = cubed.sum() - np.bincount(key, with_own - without_own, len(keys))
    share = np.bincount(key, without_own, len(keys)) / np.maximum(total, 1e-9)
    return np.where(counts > 0, np.log((share * usable.sum() + 1) / (counts + 1)), np.nan)[place]
