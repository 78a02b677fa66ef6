"""Item-to-item co-occurrence: the songs played within a few positions of each song, in sessions and playlists."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from recommender.arrays import NO_ROWS, Floats, Ints, cumcount, factorize, group_sums
from recommender.data.baskets import RECENT_PLAYS, Basket
from recommender.data.history import History
from recommender.sparse import CsrMatrix

MAX_DISTANCE = 8
STEPS = np.array([*range(-MAX_DISTANCE, 0), *range(1, MAX_DISTANCE + 1)])
PLAYS_PER_MEMBER = 3  # plays of one song that count, so that several members outweigh one member's repeats
PLAYS_PER_SONG = 100
MAX_ADJACENT = 100
BATCH_SIZE = 3_000  # plays per batch, to bound memory
GAP = -1


def adjacent_songs(histories: Iterable[History], playlists: Sequence[Basket]) -> CsrMatrix:
    """For each song, its most adjacent songs, highest first, with weights that sum to less than 1.

    Skipped plays count too: they show the order of an album or a playlist as well as kept ones do.
    """
    parts = [_spaced(playlist.songs, np.full(len(playlist.songs), 0.5), NO_ROWS) for playlist in playlists]
    parts += [_listening(history[-RECENT_PLAYS:]) for history in histories if len(history)]
    if not parts:
        return CsrMatrix.of(NO_ROWS, NO_ROWS, np.zeros(0))
    stream, weights = map(np.concatenate, zip(*parts, strict=True))

    plays = np.random.default_rng(0).permutation(np.flatnonzero(weights))
    by_song = CsrMatrix.of(stream[plays], plays)
    plays, sizes = by_song.gather(np.arange(len(by_song)), PLAYS_PER_SONG)
    batches = (_nearest(stream, some, weights[some]) for some in _batches(plays, sizes))
    songs, near, shares = map(np.concatenate, zip(*batches, strict=True))
    return CsrMatrix(songs.searchsorted(np.arange(len(by_song) + 1, dtype=np.int32)), near, shares)


def _listening(history: History) -> tuple[Ints, Floats]:
    """A member's songs with a weight for each play. Only a song's first and latest plays have any weight."""
    _, song = factorize(history.songs)
    plays, earlier = np.bincount(song)[song], cumcount(song)
    votes = (earlier == 0) | (plays - earlier < PLAYS_PER_MEMBER)
    weights = votes * plays**0.2 / (np.minimum(plays, PLAYS_PER_MEMBER) + 1)
    return _spaced(history.songs, weights, np.flatnonzero(history.opens_session())[1:])


def _spaced(songs: Ints, weights: Floats, breaks: Ints) -> tuple[Ints, Floats]:
    """The songs and weights with padding at each break and at the end, so that no window crosses one."""
    gaps = np.concatenate([breaks, [len(songs)]]).repeat(MAX_DISTANCE)
    return np.insert(songs, gaps, GAP), np.insert(weights.astype(np.float32), gaps, 0)


def _batches(plays: Ints, sizes: Ints) -> Iterator[Ints]:
    """Split the plays into batches that never divide a song. `sizes` is each song's number of plays."""
    ends = sizes.cumsum()
    cuts = ends[ends.searchsorted(np.arange(BATCH_SIZE, len(plays), BATCH_SIZE))]
    return (plays[start:end] for start, end in pairwise([0, *cuts, len(plays)]))


def _nearest(stream: Ints, plays: Ints, weights: Floats) -> tuple[Ints, Ints, Floats]:
    """Parallel arrays of song, adjacent song and weight, in order of song."""
    songs, near = stream[plays, None].astype(np.int64), stream[plays[:, None] + STEPS]
    counted = (near != GAP) & (near != songs)
    pairs, pair = np.unique((songs << 32 | near)[counted], return_inverse=True)
    totals, songs = group_sums(pair, (weights[:, None] / (2 + abs(STEPS)))[counted], len(pairs)), pairs >> 32
    shares = totals / (group_sums(songs, totals, 0)[songs] + 1)
    order = np.argsort(songs - shares)
    kept = order[np.arange(len(songs)) - songs.searchsorted(songs) < MAX_ADJACENT]
    return songs[kept].astype(np.int32), (pairs[kept] & 0xFFFFFFFF).astype(np.int32), shares[kept].astype(np.float16)
