"""Songs that keep company: playlists, and listening sessions used as playlists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from recommender.arrays import NO_ROWS, Bools, Floats, Ints, Lists, Scores
from recommender.catalog import Catalog, song_ids
from recommender.history import History

LONGEST_SESSION = 100  # a longer one drifts, so it is cut into pieces
LONGEST_PLAYLIST = 500
RECENT_PLAYS = 30_000  # of each member
BASKETS_PER_SONG = 500  # the most that a query follows, so that its cost does not grow with the server


@dataclass(frozen=True, slots=True)
class Basket:
    """A playlist or a session, as catalog rows. It is public when it has no owner."""

    songs: Ints
    owner: int | None
    ended: int = 0
    """When a session ended; 0 for a playlist."""


def read_playlists(playlists: pl.DataFrame, catalog: Catalog) -> list[Basket]:
    if playlists.is_empty():
        return []
    playlists = playlists.sort("playlist", "position", maintain_order=True)
    starts = playlists["playlist"].is_first_distinct().arg_true().to_numpy()
    owners = playlists["member"][starts].to_list() if "member" in playlists.columns else [None] * len(starts)
    songs = np.split(catalog.admit(song_ids(playlists)), starts[1:])
    return [Basket(*pair) for pair in zip(songs, owners, strict=True)]


def all_baskets(histories: Mapping[int, History], playlists: Sequence[Basket]) -> list[Basket]:
    """The playlists, then everyone's recent sessions from the oldest on, each cut to a bounded length."""
    baskets = [
        Basket(playlist.songs[start : start + LONGEST_PLAYLIST], playlist.owner)
        for playlist in playlists
        for start in range(0, len(playlist.songs), LONGEST_PLAYLIST)
    ]
    for member, history in histories.items():
        baskets += _sessions(history[-RECENT_PLAYS:], member)
    return sorted(baskets, key=lambda basket: basket.ended)


def _sessions(history: History, member: int) -> list[Basket]:
    session = np.cumsum(history.opens_session())[history.kept]
    kept = history[history.kept]
    step = np.arange(len(kept)) - np.searchsorted(session, session)
    edges = [*np.flatnonzero(step % LONGEST_SESSION == 0).tolist(), len(kept)]
    return [Basket(kept.songs[start:end], member, int(kept.ended[end - 1])) for start, end in pairwise(edges)]


class Baskets:
    """Baskets of distinct songs, indexed by song and by artist with the latest first. Fixed at the fit."""

    def __init__(self, catalog: Catalog, baskets: Sequence[Basket]) -> None:
        owners = sorted({basket.owner for basket in baskets if basket.owner is not None})
        self.members: list[int | None] = [None, *owners]
        self._numbers = {member: number for number, member in enumerate(self.members)}
        self.owner: Ints = np.array([self._numbers[basket.owner] for basket in baskets], np.int32)
        """Each basket's owner, as a place in `members`."""
        self.ended: Ints = np.array([basket.ended for basket in baskets], np.int64)
        self.current: Bools = np.ones(len(baskets), bool)
        """False for the sessions of members forgotten since the fit."""

        songs = np.concatenate([NO_ROWS, *(basket.songs for basket in baskets)])
        basket = np.repeat(np.arange(len(baskets)), [len(basket.songs) for basket in baskets])
        first = pl.Series(basket << 32 | songs).is_first_distinct().to_numpy()
        basket, songs = basket[first], songs[first]
        self.songs = Lists.of(basket, songs)
        """Each basket's songs, in order."""
        self.sizes: Ints = np.diff(self.songs.starts)
        spots = Lists.of(songs[::-1], np.arange(len(songs))[::-1])
        self.spots: Ints = spots.items
        """For each entry of `holding`, where that song stands in `songs`."""
        self.holding = Lists(spots.starts, basket[spots.items].astype(np.int32))
        """Each song's baskets."""

        pairs, counts = np.unique(basket << 32 | catalog.artist[songs], return_counts=True)
        basket, artists, weights = pairs >> 32, pairs & 0xFFFFFFFF, np.sqrt(counts)
        self.artists = Lists.of(basket, artists, weights)
        """Each basket's artists, weighted by the root of their number of songs."""
        self.featuring = Lists.of(artists[::-1], basket[::-1], weights[::-1])
        """Each artist's baskets, with the same weights."""

    def __len__(self) -> int:
        return len(self.owner)

    def number(self, member: int | None) -> int:
        """The member's place in `members`, or -1."""
        return self._numbers.get(member, -1)

    def forget(self, member: int) -> None:
        self.current &= (self.owner != self.number(member)) | (self.ended == 0)

    def usable(self, baskets: Ints, without: int | None = None) -> Bools:
        """Which of the baskets are current and not sessions of the member `without`."""
        usable: Bools = self.current.take(baskets)
        if without is not None:
            usable &= (self.owner.take(baskets) != self.number(without)) | (self.ended.take(baskets) == 0)
        return usable

    def overlap(self, songs: Scores, without: int | None = None, limit: int = BASKETS_PER_SONG) -> Scores:
        """For each usable basket that holds any of the songs, the sum of their values."""
        found = self.holding.spread(songs, limit)
        return found[self.usable(found.rows, without)]

    def likeness(self, songs: Scores, without: int | None = None, limit: int = BASKETS_PER_SONG) -> Scores:
        """The overlap, with rare songs and short baskets counting for more."""
        found = self.overlap(songs * (self.holding.sizes(songs.rows) + 3.0) ** -0.4, without, limit)
        return found * (self.sizes.take(found.rows) + 20.0) ** -0.5

    def artist_likeness(self, artists: Scores, without: int | None = None, limit: int = BASKETS_PER_SONG) -> Scores:
        """The same by artists."""
        found = self.featuring.spread(artists * (self.featuring.sizes(artists.rows) + 3.0) ** -0.4, limit)
        found = found[self.usable(found.rows, without)]
        return found * (self.sizes.take(found.rows) + 20.0) ** -0.5

    def beside(self, songs: Scores, steps: Ints, weights: Floats, without: int | None = None) -> Scores:
        """The songs that stand `steps` after the given ones, by the weight of the step and their share of baskets."""
        where, sizes = self.holding.locate(songs.rows, BASKETS_PER_SONG // 5)
        usable = self.usable(self.holding.items[where], without)
        song = np.repeat(np.arange(len(songs)), sizes)[usable]
        basket, spots = self.holding.items[where[usable], None], self.spots[where[usable], None] + steps
        inside = (spots >= self.songs.starts[basket]) & (spots < self.songs.starts[basket + 1])
        share = songs.values[song] / (np.bincount(song)[song] + 2)
        return Scores.tally(self.songs.items[spots[inside]], np.outer(share, weights)[inside])
