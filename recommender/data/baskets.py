"""Baskets: playlists and listening sessions, each treated as a set of songs that go together."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from recommender.arrays import NO_ROWS, Bools, Floats, Ints
from recommender.data.catalog import Catalog, song_ids
from recommender.data.history import History
from recommender.sparse import CsrMatrix, SparseVector

MAX_SESSION_LENGTH = 100  # a longer session is split, since its mood changes
MAX_PLAYLIST_LENGTH = 500
RECENT_PLAYS = 30_000  # of each member
FALLBACK_LENGTH = 500
FALLBACK_POOL = 5_000  # the fallback is chosen from this many of the most popular songs
COVERED_WEIGHT = 0.2  # multiplies a basket's weight each time one of its songs is chosen
BASKETS_PER_SONG = 500  # the most that a query reads, so that its cost does not grow with the server


@dataclass(frozen=True, slots=True)
class Basket:
    """A playlist or a session, as catalog rows. It is public when it has no owner."""

    songs: Ints
    owner: int | None
    ended: int = 0
    """When a session ended; 0 for a playlist."""
    title: str = ""


def read_playlists(playlists: pl.DataFrame, catalog: Catalog) -> list[Basket]:
    if playlists.is_empty():
        return []
    playlists = playlists.sort("playlist", "position", maintain_order=True)
    starts = playlists["playlist"].is_first_distinct().arg_true().to_numpy()
    owners = playlists["member"][starts].to_list() if "member" in playlists.columns else [None] * len(starts)
    songs = np.split(catalog.ensure_rows(song_ids(playlists)), starts[1:])
    titles = playlists["title"][starts].fill_null("").to_list() if "title" in playlists.columns else [""] * len(starts)
    return [Basket(rows, owner, title=title) for rows, owner, title in zip(songs, owners, titles, strict=True)]


def all_baskets(histories: Mapping[int, History], playlists: Sequence[Basket]) -> list[Basket]:
    """The playlists, then everyone's recent sessions from the oldest on, each cut to a bounded length."""
    baskets = [
        Basket(playlist.songs[start : start + MAX_PLAYLIST_LENGTH], playlist.owner)
        for playlist in playlists
        for start in range(0, len(playlist.songs), MAX_PLAYLIST_LENGTH)
    ]
    for member, history in histories.items():
        baskets += _sessions(history[-RECENT_PLAYS:], member)
    return sorted(baskets, key=lambda basket: basket.ended)


def _sessions(history: History, member: int) -> list[Basket]:
    session = np.cumsum(history.opens_session())[history.kept]
    kept = history[history.kept]
    step = np.arange(len(kept)) - np.searchsorted(session, session)
    edges = [*np.flatnonzero(step % MAX_SESSION_LENGTH == 0).tolist(), len(kept)]
    return [Basket(kept.songs[start:end], member, int(kept.ended[end - 1])) for start, end in pairwise(edges)]


class Baskets:
    """Baskets of distinct songs, indexed by song and by artist with the latest first. Built at the fit."""

    def __init__(self, catalog: Catalog, baskets: Sequence[Basket]) -> None:
        owners = sorted({basket.owner for basket in baskets if basket.owner is not None})
        self.members: list[int | None] = [None, *owners]
        self._numbers = {member: number for number, member in enumerate(self.members)}
        self.owner: Ints = np.array([self._numbers[basket.owner] for basket in baskets], np.int32)
        """Each basket's owner, as an index into `members`."""
        self.ended: Ints = np.array([basket.ended for basket in baskets], np.int64)
        self.current: Bools = np.ones(len(baskets), bool)
        """False for the sessions of members forgotten since the fit."""

        songs = np.concatenate([NO_ROWS, *(basket.songs for basket in baskets)])
        basket = np.repeat(np.arange(len(baskets)), [len(basket.songs) for basket in baskets])
        first = pl.Series(basket << 32 | songs).is_first_distinct().to_numpy()
        basket, songs = basket[first], songs[first]
        self.songs = CsrMatrix.of(basket, songs)
        """Each basket's songs, in order."""
        self.sizes: Ints = np.diff(self.songs.starts)
        positions = CsrMatrix.of(songs[::-1], np.arange(len(songs))[::-1])
        self.positions: Ints = positions.items
        """For each entry of `by_song`, that song's position in `songs.items`."""
        self.by_song = CsrMatrix(positions.starts, basket[positions.items].astype(np.int32))
        """Each song's baskets."""

        pairs, counts = np.unique(basket << 32 | catalog.artist[songs], return_counts=True)
        basket, artists, weights = pairs >> 32, pairs & 0xFFFFFFFF, np.sqrt(counts)
        self.artists = CsrMatrix.of(basket, artists, weights)
        """Each basket's artists, weighted by the square root of their number of songs."""
        self.by_artist = CsrMatrix.of(artists[::-1], basket[::-1], weights[::-1])
        """Each artist's baskets, with the same weights."""

    def __len__(self) -> int:
        return len(self.owner)

    def number(self, member: int | None) -> int:
        """The member's index in `members`, or -1."""
        return self._numbers.get(member, -1)

    def forget(self, member: int) -> None:
        self.current &= (self.owner != self.number(member)) | (self.ended == 0)

    def usable(self, baskets: Ints, without: int | None = None) -> Bools:
        """Which of the baskets are current and not sessions of the member `without`."""
        usable: Bools = self.current.take(baskets)
        if without is not None:
            usable &= (self.owner.take(baskets) != self.number(without)) | (self.ended.take(baskets) == 0)
        return usable

    def overlap(self, songs: SparseVector, without: int | None = None, limit: int = BASKETS_PER_SONG) -> SparseVector:
        """For each usable basket that holds any of the songs, the sum of their values."""
        found = self.by_song.weighted_sum(songs, limit)
        return found[self.usable(found.rows, without)]

    def similar_by_songs(
        self, songs: SparseVector, without: int | None = None, limit: int = BASKETS_PER_SONG
    ) -> SparseVector:
        """Baskets scored by `overlap`, with rare songs and short baskets weighted up."""
        found = self.overlap(songs * (self.by_song.sizes(songs.rows) + 3.0) ** -0.4, without, limit)
        return found * (self.sizes.take(found.rows) + 20.0) ** -0.5

    def similar_by_artists(
        self, artists: SparseVector, without: int | None = None, limit: int = BASKETS_PER_SONG
    ) -> SparseVector:
        """Baskets scored by the artists they share, with rare artists and short baskets weighted up."""
        found = self.by_artist.weighted_sum(artists * (self.by_artist.sizes(artists.rows) + 3.0) ** -0.4, limit)
        found = found[self.usable(found.rows, without)]
        return found * (self.sizes.take(found.rows) + 20.0) ** -0.5

    def songs_at_offsets(
        self, songs: SparseVector, steps: Ints, weights: Floats, without: int | None = None
    ) -> SparseVector:
        """The songs found `steps` positions after the given ones in baskets, each step weighted by `weights`."""
        where, sizes = self.by_song.locate(songs.rows, BASKETS_PER_SONG // 5)
        usable = self.usable(self.by_song.items[where], without)
        song = np.repeat(np.arange(len(songs)), sizes)[usable]
        basket, positions = self.by_song.items[where[usable], None], self.positions[where[usable], None] + steps
        inside = (positions >= self.songs.starts[basket]) & (positions < self.songs.starts[basket + 1])
        share = songs.values[song] / (np.bincount(song)[song] + 2)
        return SparseVector.accumulate(self.songs.items[positions[inside]], np.outer(share, weights)[inside])


def popular_fallback(baskets: Baskets, by_popularity: Ints) -> Ints:
    """Popular songs from many different tastes, for filling a list when nothing is known about the listener.

    It is greedy maximum coverage: each next song is in the most baskets that the earlier songs missed.
    """
    pool = by_popularity[:FALLBACK_POOL][baskets.by_song.sizes(by_popularity[:FALLBACK_POOL]) > 1]
    weights, chosen = np.ones(len(baskets)), list[int]()
    queue = sorted(zip((-baskets.by_song.sizes(pool)).tolist(), pool.tolist(), strict=True))
    while queue and len(chosen) < FALLBACK_LENGTH:
        # Lazy evaluation: coverage only falls, so a song that still leads after a recount is the best.
        song = heapq.heappop(queue)[1]
        coverage = weights[baskets.by_song[song]].sum()
        if queue and coverage < -queue[0][0]:
            heapq.heappush(queue, (-coverage, song))
        else:
            chosen.append(song)
            weights[baskets.by_song[song]] *= COVERED_WEIGHT
    return np.array(chosen, np.int32)
