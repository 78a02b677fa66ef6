"""What is known about each song, in arrays. Inside the library a song is identified by its row here."""

import zlib
from collections.abc import Callable, Collection, Iterable
from copy import copy
from functools import cache, lru_cache

import numpy as np
import polars as pl

from recommender.arrays import NO_ROWS, Bools, Floats, Ints, with_capacity
from recommender.names import artist_key, title_keys
from recommender.names.kinds import is_filler, is_holiday
from recommender.strings import PackedStrings

SOUND = (
    "danceability",
    "energy",
    "loudness",
    "speechiness",
    "acousticness",
    "instrumentalness",
    "liveness",
    "valence",
    "tempo",
)
LOWEST_SOUND = np.array([{"loudness": -np.inf, "tempo": 1}.get(name, 0) for name in SOUND])
HIGHEST_SOUND = np.array([{"loudness": 10, "tempo": 300}.get(name, 1) for name in SOUND])
GENRES_PER_SONG = 8
TITLE_BITS = 2**32 - 1  # the part of a version group that stands for the title; the rest stands for the artist


class NameTable:
    """Numbers names from 1 up. Names with equal keys share a number, and 0 is the missing name."""

    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key
        self.names = [""]
        self._numbers = {"": 0}

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, number: int) -> str:
        return self.names[number]

    def copy(self) -> "NameTable":
        other = NameTable(self._key)
        other.names, other._numbers = self.names.copy(), self._numbers.copy()
        return other

    def add(self, name: str | None) -> int:
        spelling = (name or "").strip()
        number = self._numbers.setdefault(self._key(spelling), len(self.names))
        if number == len(self.names):
            self.names.append(spelling)
        return number

    def find(self, names: Iterable[str]) -> Ints:
        """The numbers of those names that are known."""
        return np.array([number for name in names if (number := self._numbers.get(self._key(name)))], np.int32)


class Catalog:
    """Parallel arrays by row, which may be longer than the catalog. Unknown numbers are NaN."""

    def __init__(self, songs: pl.DataFrame) -> None:
        self.artist_names, self.genre_names = NameTable(artist_key), NameTable(str.casefold)
        self.ids: Ints = np.sort(pl.Series(song_ids(songs)).unique().to_numpy())
        self._sorted = len(self.ids)  # rows up to here are found by bisection, later ones in `_added`
        self._added: dict[int, int] = {}
        self.artist: Ints = NO_ROWS
        self.keys = PackedStrings()  # strict name keys, which join songs to what outside services know
        self.filler: Bools = np.zeros(0, bool)
        self.holiday: Bools = np.zeros(0, bool)
        self.version_group: Ints = np.zeros(0, np.int64)  # shared by the versions of one song
        self.genres: Ints = np.zeros((0, GENRES_PER_SONG), np.int32)  # padded with 0
        self.sound: Floats = np.zeros((0, len(SOUND)), np.float32)
        self.duration_ms: Floats = np.zeros(0, np.float32)
        self.year: Floats = np.zeros(0, np.float32)
        self.popularity: Floats = np.zeros(0, np.float32)
        self.public: Bools = np.zeros(0, bool)
        self.broken: Bools = np.zeros(0, bool)  # had an impossible value, so none of its sound is trusted
        self._grow_arrays(len(self) + len(self) // 8)  # with room, so that a new song does not copy a mapped catalog
        self.add(songs)
        self.keys = PackedStrings(self.keys.take(np.arange(len(self))))

    def __len__(self) -> int:
        return self._sorted + len(self._added)

    def copy(self) -> "Catalog":
        other = copy(self)
        vars(other).update({name: part.copy() for name, part in vars(self).items() if name != "_sorted"})
        return other

    def rows(self, songs: Iterable[int]) -> Ints:
        """The row of each song id, or -1."""
        ids = songs if isinstance(songs, np.ndarray) else np.fromiter(songs, np.int64)
        rows = np.full(len(ids), -1, np.int32)
        if self._sorted:
            guess = np.searchsorted(self.ids[: self._sorted], ids).clip(max=self._sorted - 1)
            rows = np.where(self.ids[guess] == ids, guess, -1).astype(np.int32)
        if self._added:
            missing = np.flatnonzero(rows < 0)
            rows[missing] = [self._added.get(song, -1) for song in ids[missing].tolist()]
        return rows

    def known(self, songs: Collection[int]) -> Ints:
        """The rows of those song ids that are known."""
        if not len(songs):
            return NO_ROWS
        rows = self.rows(songs)
        return rows[rows >= 0]

    def versions(self, rows: Ints, others: Ints) -> Bools:
        """Which of `rows` are one of `others`, or another version of one."""
        version_groups, theirs = self.version_group.take(rows), np.sort(self.version_group.take(others))
        # A cheap filter before the sort.
        if not len(theirs):
            return np.zeros(len(rows), bool)
        versions: Bools = (theirs.take(theirs.searchsorted(version_groups), mode="clip") == version_groups) & (
            version_groups > 0
        )
        return versions

    def version_group_of(self, artist: str, title: str) -> int:
        """What `version_group` holds for a song of that name. It is negative when the artist is not in the catalog."""
        numbers = self.artist_names.find([artist]).tolist() or [-1 - zlib.crc32(artist_key(artist).encode())]
        return int(numbers[0]) << 32 | _title_hash(title)

    def describe(self, row: int) -> tuple[int | None, tuple[str, ...], dict[str, float]]:
        """A song's year, genres and audio features, as far as they are known."""
        genres = tuple(self.genre_names[number] for number in self.genres[row].tolist() if number)
        sound = {name: value for name, value in zip(SOUND, self.sound[row].tolist(), strict=True) if np.isfinite(value)}
        return (int(self.year[row]) if self.year[row] > 0 else None), genres, sound

    def has_invalid_sound(self, rows: Ints) -> Bools:
        """Which songs had an impossible audio feature, or look like a failed analysis: zeros, and no tempo."""
        sound = self.sound[rows]
        zeroed: Bools = (sound[:, [SOUND.index(name) for name in ("danceability", "energy", "valence")]] == 0).any(1)
        return self.broken[rows] | zeroed & np.isnan(sound[:, SOUND.index("tempo")])

    def with_transient(self, songs: pl.DataFrame) -> "Catalog":
        """A copy that also holds these songs, such as an uploaded playlist's.

        A null keeps the value already known. A length of 0 makes the length unknown.
        """
        catalog = self.copy()
        rows = catalog.add(songs)
        catalog.broken[rows] = catalog.has_invalid_sound(rows)  # before a known tempo replaces the missing one
        rows = rows[rows < len(self)]
        for name in ("sound", "duration_ms", "year", "popularity"):
            before, after = getattr(self, name), getattr(catalog, name)
            after[rows] = np.where(np.isnan(after[rows]), before[rows], after[rows])
        catalog.duration_ms[catalog.duration_ms == 0] = np.nan
        without_genres = rows[catalog.genres[rows, 0] == 0]
        catalog.genres[without_genres] = self.genres[without_genres]
        return catalog

    def ensure_rows(self, ids: Ints) -> Ints:
        """The row of each song id. An unknown id gets a blank row, with artist 0."""
        rows = self.rows(ids)
        missing = rows < 0
        if missing.any():
            new, start = np.unique(ids[missing]), len(self)
            self._added.update(zip(new.tolist(), range(start, start + len(new)), strict=True))
            self._grow_arrays(len(self))
            self.ids[start : len(self)] = new
            rows[missing] = start + np.searchsorted(new, ids[missing])
        return rows

    def add(self, songs: pl.DataFrame) -> Ints:
        """Add or update songs, and return their rows. Columns that the frame lacks keep their values."""
        if songs.is_empty():
            return NO_ROWS
        rows = self.ensure_rows(song_ids(songs))
        self._set_names(rows, *([name or "" for name in songs[column]] for column in ("artist", "title")))
        numbers = {"duration_ms": self.duration_ms, "year": self.year, "popularity": self.popularity}
        columns = set(songs.columns)
        for name, array in (numbers | dict(zip(SOUND, self.sound.T, strict=True))).items():
            if name in columns:
                array[rows] = songs[name].cast(pl.Float32).to_numpy()
        if not columns.isdisjoint(SOUND):
            self.broken[rows] = ((self.sound[rows] < LOWEST_SOUND) | (self.sound[rows] > HIGHEST_SOUND)).any(1)
            self.sound[rows[self.broken[rows]]] = np.nan
        if "public" in columns:
            self.public[rows] = songs["public"].cast(pl.Boolean).fill_null(False).to_numpy()
        if "genres" in columns:
            self._set_genres(rows, songs["genres"].cast(pl.List(pl.String)))
        return rows

    def _set_names(self, rows: Ints, artists: list[str], titles: list[str]) -> None:
        self.artist[rows] = list(map(cache(self.artist_names.add), artists))
        self.filler[rows], self.holiday[rows] = list(map(is_filler, titles)), list(map(is_holiday, titles))
        hashes = []
        for row, artist, title in zip(rows.tolist(), artists, titles, strict=True):
            strict, version = title_keys(title)
            self.keys[row] = artist_key(artist) + strict
            hashes.append(zlib.crc32(version.encode()))
        self.version_group[rows] = self.artist[rows].astype(np.int64) << 32 | np.array(hashes)

    def _set_genres(self, rows: Ints, genres: pl.Series) -> None:
        self.genres[rows], number_of = 0, cache(self.genre_names.add)
        for row, names in zip(rows.tolist(), genres.to_list(), strict=True):
            if names:
                numbers = list(dict.fromkeys(map(number_of, names)))[:GENRES_PER_SONG]
                self.genres[row, : len(numbers)] = numbers

    def _grow_arrays(self, size: int) -> None:
        for name in ("ids", "artist", "version_group", "genres", "public", "broken", "filler", "holiday"):
            setattr(self, name, with_capacity(getattr(self, name), size))
        for name in ("sound", "duration_ms", "year", "popularity"):
            setattr(self, name, with_capacity(getattr(self, name), size, np.nan))


@lru_cache(maxsize=1 << 12)  # an answer asks about each of its candidates several times
def _title_hash(title: str) -> int:
    return zlib.crc32(title_keys(title)[1].encode())


def song_ids(frame: pl.DataFrame, column: str = "song") -> Ints:
    return np.zeros(0, np.int64) if frame.is_empty() else frame[column].cast(pl.Int64).to_numpy()
