"""A member's taste in name keys, from their plays, likes and playlists, for matching against the world."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.arrays import (
    NO_ROWS,
    Bools,
    Floats,
    Ints,
    distinct,
    factorize,
    group_sums,
    index_of,
    isin,
    top_indices,
)
from recommender.data.history import DAY
from recommender.query import Query
from recommender.sparse import SparseVector
from recommender.taste.artists import real_artists
from recommender.world.knowledge import Kind, Lookup
from recommender.world.popularity import log_odds

MOST_ARTISTS = 200
MOST_SONGS = 500
RAREST = 2
OCCASION = 2 * DAY  # songs first heard within one such stretch count as one find


class OwnArtist(NamedTuple):
    key: str
    name: str
    song: int
    """The id of the member's favourite song by them."""
    weight: float
    finds: float
    """On how many occasions the member first kept a song of theirs, halving every 90 days."""
    recent: float
    """Kept plays, halving every week."""
    days: float
    """Since the member first played them."""
    share: float
    """Their percentage of the member's kept plays, each halving every 90 days."""
    keep_rate: float
    keeps: float
    kept_songs: int

    def lookup(self, kind: Kind, *, urgent: bool) -> Lookup:
        return Lookup(kind, self.key, self.name, song=self.song, urgent=urgent)


class OwnSong(NamedTuple):
    key: str
    artist_key: str
    song: int
    weight: float
    novelty: float
    """1 for a song just found, halving every 20 days."""

    def lookup(self, kind: Kind, *, urgent: bool) -> Lookup:
        return Lookup(kind, self.key, song=self.song, urgent=urgent)


class Taste:
    """Ages count back from the member's last play, so a break from listening fades nothing."""

    def __init__(self, query: Query, *, with_playlists: bool) -> None:
        self.query, self._catalog = query, query.corpus.catalog
        lists = [one.songs for one in query.corpus.playlists if one.owner is not None and one.owner == query.member]
        saved = query.unblocked(distinct(query.liked, *lists)) if with_playlists else query.liked
        self.saved: Ints = saved[~isin(saved, query.disliked)]
        """The rows of liked songs and of those on the member's playlists."""

        profile = query.profile
        self.rows: Ints = distinct(profile.rows, self.saved)
        """The member's songs. The arrays below run parallel to it."""
        self._song, self._kept = index_of(profile.history.songs, self.rows), profile.kept
        self._ages = (profile.history.ended[-1:] - profile.history.ended) / DAY
        self._first = np.zeros(len(self.rows))
        self._first[index_of(profile.rows, self.rows)] = self._ages[profile.first]
        self.keeps = self._by_song(self._kept)
        self.plays = self._by_song(None)
        self._saved = isin(self.rows, self.saved) * (1 + 0.5 * isin(self.rows, query.liked))
        wanted = (self.keeps + self._saved > 0) & ~isin(self.rows, query.disliked)
        found = np.exp2(-self._first / 30) * (self.keeps > 0)
        self.weights: Floats = wanted * (self._faded_keeps(120) ** 0.25 + found + self._saved)

    def __bool__(self) -> bool:
        return bool(self.weights.any())

    @cached_property
    def kept(self) -> SparseVector:
        """The weight of each song that the member keeps or has saved."""
        return SparseVector(self.rows, self.weights)[self.weights > 0]

    @cached_property
    def known(self) -> dict[str, int]:
        """The row of each song that the member has ever played, liked or saved, by its key."""
        return dict(zip(self._catalog.keys.take(self._known_rows), self._known_rows.tolist(), strict=True))

    @cached_property
    def known_artists(self) -> frozenset[str]:
        _, one_each = np.unique(self._catalog.artist.take(self._known_rows), return_index=True)
        return frozenset(key.partition("|")[0] for key in self._catalog.keys.take(self._known_rows[one_each]))

    @cached_property
    def rarity(self) -> dict[str, float]:
        """For each known song, how many times rarer it is than the member's usual one; 1 if nobody has said."""
        odds = log_odds(self._catalog.popularity[list(self.known.values())])
        usual = np.nanmedian(odds) if np.isfinite(odds).any() else 0
        rarity = np.nan_to_num(np.exp(usual - odds), nan=1).clip(max=RAREST)
        return dict(zip(self.known, rarity.tolist(), strict=True))

    @cached_property
    def songs(self) -> list[OwnSong]:
        """The songs that say most about the member, first."""
        return self.own_songs(self.rows[self._leading(self.weights, MOST_SONGS)])

    def keeps_song(self, key: str) -> bool:
        return key in self.known and bool(self.keeps[self.rows == self.known[key]].any())

    def own_songs(self, rows: Ints) -> list[OwnSong]:
        """Those of the rows that the member keeps or has saved."""
        places = index_of(rows, self.rows)
        places = places[places >= 0]
        places = places[self.weights[places] > 0]
        rows = self.rows[places]
        keys = self._catalog.keys.take(rows)
        numbers = self._catalog.ids[rows], self.weights[places], np.exp2(-self._first[places] / 20)
        return [
            OwnSong(key, key.partition("|")[0], *rest)
            for key, *rest in zip(keys, *(column.tolist() for column in numbers), strict=True)
        ]

    @cached_property
    def artists(self) -> dict[str, OwnArtist]:
        """The artists to whom the member keeps returning, first, by key."""
        catalog = self._catalog
        numbers, artist = factorize(real_artists(catalog, self.rows))

        def total(per_song: Floats | Bools) -> Floats:
            return group_sums(artist, per_song, len(numbers))

        kept = (self.keeps > 0) & (self.weights > 0)
        occasions = (self._first * DAY // OCCASION).astype(np.int64)
        occasion, by = np.divmod(np.unique(occasions[kept] * len(numbers) + artist[kept]), max(len(numbers), 1))
        saved = np.sqrt(total(self._saved))
        finds = group_sums(by, np.exp2(-occasion * OCCASION / (90 * DAY)), len(numbers)) + saved
        weights = (finds + np.sqrt(total(self._faded_keeps(30))) / 2) * (total(self.weights) > 0) * (numbers > 0)
        days, favourite = np.zeros(len(numbers)), np.zeros(len(numbers), np.intp)
        np.maximum.at(days, artist, self._first)
        by_weight = np.argsort(self.weights, kind="stable")
        favourite[artist[by_weight]] = self.rows[by_weight]
        keep_rate = (total(self.keeps) + 1) / (total(self.plays) + 2)
        ever_kept = distinct(self.query.past.songs.compress(self.query.past.kept))  # reasons count the whole history
        played = total(self._faded_keeps(90)) + saved
        columns = (
            weights,
            finds,
            total(self._faded_keeps(7)) + saved,
            days,
            100 * played / (played.sum() or 1),
            keep_rate,
            total(self.keeps),
            np.bincount(catalog.artist.take(ever_kept), minlength=len(catalog.artist_names)).take(numbers),
        )

        leading, artists = self._leading(weights, MOST_ARTISTS), {}
        for row, *values in zip(*(column[leading].tolist() for column in (favourite, *columns)), strict=True):
            key = catalog.keys[row].partition("|")[0]
            artists[key] = OwnArtist(key, catalog.artist_names[catalog.artist[row]], int(catalog.ids[row]), *values)
        return artists

    @cached_property
    def _known_rows(self) -> Ints:
        return distinct(self.query.plays.songs, self.query.playing, self.saved)

    def _by_song(self, per_play: Floats | Bools | None) -> Floats:
        return group_sums(self._song, per_play, len(self.rows))

    def _faded_keeps(self, half_life_days: int) -> Floats:
        return self._by_song(np.exp2(-self._ages / half_life_days) * self._kept)

    @staticmethod
    def _leading(weights: Floats, n: int) -> Ints:
        leading = top_indices(weights, n) if len(weights) else NO_ROWS
        return leading[weights[leading] > 0]
