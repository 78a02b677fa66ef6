"""Orders a playlist so that each song leads into a similar one, and songs by one artist are kept apart."""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.data.catalog import SOUND
from recommender.data.corpus import Corpus

# The difference in each feature that counts as a distance of 1.
STEPS = {"energy": 0.4, "tempo": 50, "valence": 0.5, "acousticness": 0.6, "danceability": 0.4, "loudness": 10}
SAME_ARTIST = 1_000  # outweighs every other distance
BLOCK = 10  # songs
OTHER_BLOCK = 10  # outweighs any difference between two songs
MAX_PASSES = 5


def order_for_flow(corpus: Corpus, songs: Sequence[int], artists: Sequence[str], *, fair: bool = False) -> list[int]:
    """The playing order, as indices into `songs`. It starts with the first song if it can, and accepts unknown songs.

    Two songs by one artist are adjacent only when over half the list is theirs, and then as seldom as possible. A
    `fair` list, such as a group mix, is ordered in blocks of ten, so that one member's taste does not fill its start.
    """
    if len(songs) < 3:
        return list(range(len(songs)))
    artist = np.unique(artists, return_inverse=True)[1]
    cost = distances(corpus, songs) + SAME_ARTIST * (artist[:, None] == artist)
    if fair:
        block = np.arange(len(songs)) // BLOCK
        cost += OTHER_BLOCK * np.abs(block[:, None] - block)
    return _two_opt(_nearest_first(cost, artist), cost)


def distances(corpus: Corpus, songs: Sequence[int]) -> Floats:
    """The distance between each pair of songs, from their sound, genres and embeddings."""
    catalog = corpus.catalog
    rows = catalog.rows(songs)
    known = np.flatnonzero(rows >= 0)
    rows = rows[known]

    sound = catalog.sound[rows][:, [SOUND.index(name) for name in STEPS]] / np.array(list(STEPS.values()))
    by_sound = sum(_filled(np.abs(feature[:, None] - feature)) for feature in sound.T) / len(STEPS)
    genres = catalog.genres[rows]
    tagged = (genres[:, :, None] == np.unique(genres[genres > 0])).any(axis=1)
    among_known = (
        by_sound + (_cosine_distances(tagged.astype(np.float32)) + _cosine_distances(corpus.embeddings.of(rows))) / 2
    )

    everything = np.full((len(songs), len(songs)), np.nan)
    everything[np.ix_(known, known)] = among_known
    return _filled(everything)


def _cosine_distances(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    directions = vectors / np.where(lengths > 0, lengths, np.nan)
    return _filled(np.where((lengths * lengths.T) > 0, 1 - directions @ directions.T, np.nan))


def _filled(distance: Floats) -> Floats:
    """Replace unknown distances with the mean of the known ones."""
    unknown = np.isnan(distance)
    return np.where(unknown, 0 if unknown.all() else distance[~unknown].mean(), distance)


def _nearest_first(cost: Floats, artist: Ints) -> Ints:
    """A greedy nearest-neighbour order."""
    order: list[int] = []
    left = np.arange(len(artist))
    while len(left):
        counts = np.bincount(artist[left])
        crowded = 2 * counts.max() > len(left) and not (order and artist[order[-1]] == counts.argmax())
        # An artist with over half of the remaining songs goes next, or their songs would all be at the end..
        allowed = left[artist[left] == counts.argmax()] if crowded else left
        order.append(allowed[cost[order[-1], allowed].argmin()] if order else allowed[0])
        left = left[left != order[-1]]
    return np.array(order)


def _two_opt(order: Ints, cost: Floats) -> list[int]:
    """Improve the order by reversing any segment whose reversal lowers the total cost."""
    cost = np.pad(cost, (0, 1))  # a dummy last song, at distance 0 from all
    order = np.append(order, len(order))
    for _ in range(MAX_PASSES):
        for start in range(1, len(order) - 2):
            before, first, lasts, afters = order[start - 1], order[start], order[start:-1], order[start + 1 :]
            gains = cost[before, first] + cost[lasts, afters] - cost[before, lasts] - cost[first, afters]
            if gains.max() > 1e-6:
                end = start + gains.argmax() + 1
                order[start:end] = order[start:end][::-1].copy()
    return [int(place) for place in order[:-1]]
