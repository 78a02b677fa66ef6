"""How rarely each song of a list keeps company with the rest, in playlists and sessions. NaN where nothing is known."""

import numpy as np

from recommender.arrays import Bools, Floats, Ints, Lists
from recommender.corpus import Corpus
from recommender.vectors import unit

MOST_COMPARED = 2_000  # a longer list is represented by a sample
MOST_BASKETS = 1_000  # of each song or artist, the latest
SHARPNESS = 4  # the higher, the more only near neighbours count
SAME_LIST = 0.7  # a basket with this share of its songs in the list is the list itself, and no evidence about it


def density(vectors: Floats, others: Floats | None = None) -> Floats:
    """The log of how crowded it is around each unit vector, among the `others` or else among the rest of them."""
    known, result = np.flatnonzero(vectors.any(1)), np.full(len(vectors), np.nan)
    sample = np.random.default_rng(0).permutation(known)[:MOST_COMPARED]
    compared = vectors[sample] if others is None else others
    if len(compared) >= 3:
        for part in np.array_split(known, len(known) // 1000 + 1):
            counted = part[:, None] != sample if others is None else True
            result[part] = np.log(np.exp(SHARPNESS * vectors[part] @ compared.T).mean(1, where=counted))
    return result


def company_vectors(corpus: Corpus, rows: Ints) -> Floats:
    """Vectors in which the song counts for more than its artist, since an artist's odd song is an odd song."""
    return unit(corpus.vectors.of_songs(rows) + 0.3 * corpus.vectors.of_artists(corpus.catalog.artist[rows]))


def all_music(corpus: Corpus) -> Floats:
    """The vectors of an even sample of what is in all baskets."""
    songs = corpus.baskets.songs.items
    return company_vectors(corpus, songs[:: len(songs) // MOST_COMPARED + 1])


def independent_baskets(corpus: Corpus, rows: Ints, member: int | None) -> Bools:
    """Which baskets can vouch for the list: not the list itself, nor those of the member whose history it is."""
    baskets = corpus.baskets
    shared = np.bincount(baskets.holding.gather(rows, MOST_BASKETS)[0], minlength=len(baskets))
    usable: Bools = (shared < SAME_LIST * baskets.sizes) | (shared < min(5, len(rows)))
    return usable if member is None else usable & (baskets.owner != baskets.number(member))


def lift(index: Lists, keys: Ints, sizes: Ints, usable: Bools) -> Floats:
    """The log of how much likelier each song or artist is in baskets like the rest of the list than in any basket."""
    keys, place, repeats = np.unique(keys, return_inverse=True, return_counts=True)
    where, counts = index.locate(keys, MOST_BASKETS)
    counted = usable[index.items[where]]
    where, key = where[counted], np.repeat(np.arange(len(keys)), counts)[counted]
    basket = index.items[where]
    counts = np.bincount(key, minlength=len(keys))
    # Rare songs and short baskets say more about likeness.
    votes = (np.sqrt(repeats) * (counts + 5.0) ** -0.4)[key] / np.sqrt(sizes[basket] + 20)
    votes *= 1 if index.weights is None else index.weights[where]
    likeness = np.bincount(basket, votes, len(sizes))
    with_own, without_own = likeness[basket] ** 3, (likeness[basket] - votes) ** 3
    total = (likeness**3).sum() - np.bincount(key, with_own - without_own, len(keys))
    share = np.bincount(key, without_own, len(keys)) / np.maximum(total, 1e-9)
    return np.where(counts > 0, np.log((share * usable.sum() + 1) / (counts + 1)), np.nan)[place]
