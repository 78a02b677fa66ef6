"""Tells songs that have a real tie to some others from songs that a ranking merely reached."""

import numpy as np

from recommender.arrays import Bools, Ints, factorize, group_sums, isin, top_indices
from recommender.data.corpus import Corpus
from recommender.sparse import CsrMatrix, SparseVector

ANCHOR_ARTISTS = 50
ANCHOR_GENRES = 10
BASKETS_PER_ARTIST = 300  # the latest
FEWEST_SHARED = 4  # sessions; a playlist counts as two, since someone chose its songs
CLOSEST_ANCHORS = 3  # among many anchors, one may be close by chance
LEAST_COSINE = 0.15
CLOSE_LISTENER_SONGS, CLOSE_LISTENER_SHARE = 3, 0.5  # of another member's songs, how many must be anchors


def tied(corpus: Corpus, rows: Ints, anchors: SparseVector) -> Bools:
    """Which songs are tied to the anchors.

    A tie is a shared artist or leading genre, a service's word, being played along, or a listener of the same taste.
    """
    catalog = corpus.catalog
    artists, own = catalog.artist[rows], SparseVector.accumulate(catalog.artist[anchors.rows], anchors.values)
    genres = catalog.genres[anchors.rows]
    genre_weights = group_sums(genres.ravel(), anchors.values.repeat(genres.shape[1]), 1)
    leading = top_indices(genre_weights, ANCHOR_GENRES + 1)
    leading = leading[(leading > 0) & (genre_weights[leading] > 0)]
    distinct_artists, artist = factorize(artists)
    ties: Bools = (
        isin(artists, own.rows)
        | isin(catalog.genres[rows], leading).any(1)
        | isin(rows, corpus.related.similar_to(anchors.rows))
        | _played_along(corpus, distinct_artists, own.top(ANCHOR_ARTISTS).rows)[artist]
        | _kept_by_close_listeners(corpus, rows, anchors.rows)
    )
    return ties


def _kept_by_close_listeners(corpus: Corpus, rows: Ints, anchors: Ints) -> Bools:
    shared, share = corpus.listeners.overlap(anchors)
    close = (shared >= CLOSE_LISTENER_SONGS) & (share >= CLOSE_LISTENER_SHARE)
    pairs = corpus.listeners.of(rows)
    return np.asarray(group_sums(pairs.song, pairs.kept & close[pairs.member], len(rows)) > 0)


def _played_along(corpus: Corpus, artists: Ints, anchors: Ints) -> Bools:
    """Which artists share several baskets with an anchor artist, and have a high cosine with the closest few."""
    theirs, anchor_sizes = corpus.baskets.by_artist.gather(anchors, BASKETS_PER_ARTIST)
    baskets, sizes = corpus.baskets.by_artist.gather(artists, BASKETS_PER_ARTIST)
    anchor, counts = CsrMatrix.of(theirs, np.arange(len(anchors)).repeat(anchor_sizes)).gather(baskets)
    pairs = np.arange(len(artists)).repeat(sizes).repeat(counts) * len(anchors) + anchor
    weights = (1.0 + (corpus.baskets.ended[baskets] == 0)).repeat(counts)
    shared = group_sums(pairs, weights, len(artists) * len(anchors)).reshape(len(artists), len(anchors))
    cosines = shared / np.sqrt(np.outer(sizes + 3, anchor_sizes + 3))
    closest = np.sort(cosines, 1)[:, -CLOSEST_ANCHORS:]
    return np.asarray((shared >= FEWEST_SHARED).any(1) & (closest.sum(1) >= LEAST_COSINE * closest.shape[1]))
