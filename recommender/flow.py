"""An order for a playlist in which each song leads into a similar one, and no artist follows themselves."""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.catalog import SOUND
from recommender.corpus import Corpus

# The difference in each feature that counts as a whole step.
STEPS = {"energy": 0.4, "tempo": 50, "valence": 0.5, "acousticness": 0.6, "danceability": 0.4, "loudness": 10}
SAME_ARTIST = 1_000  # outweighs every other distance
STRETCH = 10  # songs
OTHER_STRETCH = 10  # outweighs any difference between two songs
MOST_PASSES = 5


def flow(corpus: Corpus, songs: Sequence[int], artists: Sequence[str], *, fair: bool = False) -> list[int]:
    """Places in `songs`, starting with the first where that is possible. Unknown songs are welcome.

    Two songs by one artist meet only when over half the list is theirs, and then as seldom as can be.
    A `fair` list, in which members take turns, is ordered ten songs at a time, or one taste would fill its first hour.
    """
    if len(songs) < 3:
        return list(range(len(songs)))
    artist = np.unique(artists, return_inverse=True)[1]
    cost = distances(corpus, songs) + SAME_ARTIST * (artist[:, None] == artist)
    if fair:
        stretch = np.arange(len(songs)) // STRETCH
        cost += OTHER_STRETCH * np.abs(stretch[:, None] - stretch)
    return _untangled(_nearest_first(cost, artist), cost)


def distances(corpus: Corpus, songs: Sequence[int]) -> Floats:
    """For each pair: how far apart in sound, in genre, and in the company that they keep."""
    catalog = corpus.catalog
    rows = catalog.rows(songs)
    known = np.flatnonzero(rows >= 0)
    rows = rows[known]

    sound = catalog.sound[rows][:, [SOUND.index(name) for name in STEPS]] / np.array(list(STEPS.values()))
    by_sound = sum(_filled(np.abs(feature[:, None] - feature)) for feature in sound.T) / len(STEPS)
    genres = catalog.genres[rows]
    tagged = (genres[:, :, None] == np.unique(genres[genres > 0])).any(axis=1)
    among_known = by_sound + (_apart(tagged.astype(np.float32)) + _apart(corpus.vectors.of(rows))) / 2

    everything = np.full((len(songs), len(songs)), np.nan)
    everything[np.ix_(known, known)] = among_known
    return _filled(everything)


def _apart(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    directions = vectors / np.where(lengths > 0, lengths, np.nan)
    return _filled(np.where((lengths * lengths.T) > 0, 1 - directions @ directions.T, np.nan))


def _filled(distance: Floats) -> Floats:
    """What is unknown counts as usual."""
    unknown = np.isnan(distance)
    return np.where(unknown, 0 if unknown.all() else distance[~unknown].mean(), distance)


def _nearest_first(cost: Floats, artist: Ints) -> Ints:
    order: list[int] = []
    left = np.arange(len(artist))
    while len(left):
        counts = np.bincount(artist[left])
        crowded = 2 * counts.max() > len(left) and not (order and artist[order[-1]] == counts.argmax())
        allowed = left[artist[left] == counts.argmax()] if crowded else left  # else they would pile up at the end
        order.append(allowed[cost[order[-1], allowed].argmin()] if order else allowed[0])
        left = left[left != order[-1]]
    return np.array(order)


def _untangled(order: Ints, cost: Floats) -> list[int]:
    """2-opt: reverse any stretch whose ends then fit their neighbours better."""
    cost = np.pad(cost, (0, 1))  # a last stop that is next to everything
    order = np.append(order, len(order))
    for _ in range(MOST_PASSES):
        for start in range(1, len(order) - 2):
            before, first, lasts, afters = order[start - 1], order[start], order[start:-1], order[start + 1 :]
            gains = cost[before, first] + cost[lasts, afters] - cost[before, lasts] - cost[first, afters]
            if gains.max() > 1e-6:
                end = start + gains.argmax() + 1
                order[start:end] = order[start:end][::-1].copy()
    return [int(place) for place in order[:-1]]
