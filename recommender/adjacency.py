"""Which songs stand near each song, in people's listening and in playlists."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from recommender.arrays import NO_ROWS, Floats, Ints, Lists, numbered, occurrence, sums
from recommender.baskets import RECENT_PLAYS, Basket
from recommender.history import History

REACH = 8
STEPS = np.array([*range(-REACH, 0), *range(1, REACH + 1)])
PLAYS_PER_MEMBER = 3  # of one song, so that many people's word outweighs one person's habit
PLAYS_PER_SONG = 100
MOST_ADJACENT = 100
BATCH = 100_000  # plays, which bounds the memory
GAP = -1


def adjacent_songs(histories: Iterable[History], playlists: Sequence[Basket]) -> Lists:
    """For each song, the songs nearest to it, with weights that sum to less than 1.

    Skipped plays count too: they show an album or a playlist as well as kept ones do.
    """
    parts = [_spaced(playlist.songs, np.full(len(playlist.songs), 0.5), NO_ROWS) for playlist in playlists]
    parts += [_listening(history[-RECENT_PLAYS:]) for history in histories if len(history)]
    if not parts:
        return Lists.of(NO_ROWS, NO_ROWS, np.zeros(0))
    stream, weights = map(np.concatenate, zip(*parts, strict=True))

    voters = np.random.default_rng(0).permutation(np.flatnonzero(weights))
    by_song = Lists.of(stream[voters], voters)
    voters, sizes = by_song.gather(np.arange(len(by_song)), PLAYS_PER_SONG)
    batches = (_nearest(stream, some, weights[some]) for some in _batches(voters, sizes))
    songs, near, shares = map(np.concatenate, zip(*batches, strict=True))
    return Lists(songs.searchsorted(np.arange(len(by_song) + 1, dtype=np.int32)), near, shares)


def _listening(history: History) -> tuple[Ints, Floats]:
    """The first and the latest plays of each song vote, and weigh a little more for a song played often."""
    _, song = numbered(history.songs)
    plays, earlier = np.bincount(song)[song], occurrence(song)
    votes = (earlier == 0) | (plays - earlier < PLAYS_PER_MEMBER)
    weights = votes * plays**0.2 / (np.minimum(plays, PLAYS_PER_MEMBER) + 1)
    return _spaced(history.songs, weights, np.flatnonzero(history.opens_session())[1:])


def _spaced(songs: Ints, weights: Floats, breaks: Ints) -> tuple[Ints, Floats]:
    """With gaps at the breaks and the end, which no step can cross. Steps before the start reach the last."""
    gaps = np.concatenate([breaks, [len(songs)]]).repeat(REACH)
    return np.insert(songs, gaps, GAP), np.insert(weights.astype(np.float32), gaps, 0)


def _batches(voters: Ints, sizes: Ints) -> Iterator[Ints]:
    """Cut between songs, given how many voters each has."""
    ends = sizes.cumsum()
    cuts = ends[ends.searchsorted(np.arange(BATCH, len(voters), BATCH))]
    return (voters[start:end] for start, end in pairwise([0, *cuts, len(voters)]))


def _nearest(stream: Ints, voters: Ints, weights: Floats) -> tuple[Ints, Ints, Floats]:
    """Parallel arrays of song, adjacent song and weight, in order of song."""
    songs, near = stream[voters, None].astype(np.int64), stream[voters[:, None] + STEPS]
    counted = (near != GAP) & (near != songs)
    pairs, pair = np.unique((songs << 32 | near)[counted], return_inverse=True)
    totals, songs = sums(pair, (weights[:, None] / (2 + abs(STEPS)))[counted], len(pairs)), pairs >> 32
    shares = totals / (sums(songs, totals, 0)[songs] + 1)
    order = np.argsort(songs - shares)
    kept = order[np.arange(len(songs)) - songs.searchsorted(songs) < MOST_ADJACENT]
    return songs[kept].astype(np.int32), (pairs[kept] & 0xFFFFFFFF).astype(np.int32), shares[kept].astype(np.float32)
