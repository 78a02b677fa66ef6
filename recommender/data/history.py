"""One member's plays, in arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl

from recommender.arrays import NO_ROWS, Bools, Ints
from recommender.data.catalog import Catalog, song_ids

HOUR = 3600
DAY = 24 * HOUR
SESSION_GAP = 30 * 60
UNKNOWN = -1


@dataclass(frozen=True)
class History:
    """Parallel arrays, oldest play first. Index it like an array to get part of it."""

    songs: Ints
    """Catalog rows."""
    ended: Ints
    """Seconds since 1970."""
    played_ms: Ints
    """UNKNOWN where the source did not say."""
    skipped: Ints
    """1, 0 or UNKNOWN."""

    def __len__(self) -> int:
        return len(self.songs)

    def __getitem__(self, which: Ints | Bools | slice) -> "History":
        return History(self.songs[which], self.ended[which], self.played_ms[which], self.skipped[which])

    @property
    def kept(self) -> Bools:
        """Which plays are not known to be skips."""
        return self.skipped < 1

    def until(self, at: int) -> "History":
        """The plays that had ended by then."""
        return self[: int(self.ended.searchsorted(at, "right"))]

    def opens_session(self) -> Bools:
        """Which plays began over 30 minutes after the previous one ended. It needs each play's length."""
        began = self.ended - np.maximum(self.played_ms, 0) // 1000
        opens = np.ones(len(self), bool)
        opens[1:] = began[1:] - self.ended[:-1] > SESSION_GAP
        return opens

    def extended(self, later: "History") -> "History":
        """This history with more plays, which may be older than its last."""
        whole = History(
            np.concatenate([self.songs, later.songs]),
            np.concatenate([self.ended, later.ended]),
            np.concatenate([self.played_ms, later.played_ms]),
            np.concatenate([self.skipped, later.skipped]),
        )
        if len(self) and len(later) and later.ended[0] < self.ended[-1]:
            return whole[np.argsort(whole.ended, kind="stable")]
        return whole


NO_HISTORY = History(NO_ROWS, np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.int8))


def seconds(at: datetime) -> int:
    if at.tzinfo is None:
        raise ValueError("The time needs a time zone.")
    return int(at.timestamp())


def read_histories(plays: pl.DataFrame, catalog: Catalog) -> Iterator[tuple[int, History]]:
    """Split a frame of plays into each member's history. Plays with equal times keep their row order."""
    if plays.is_empty():
        return
    members, ended = plays["member"].to_numpy(), plays["ended_at"].dt.epoch("us").to_numpy()
    everyone = History(
        catalog.ensure_rows(song_ids(plays)),
        ended // 1_000_000,
        _filled(plays, "played_ms").clip(UNKNOWN, np.iinfo(np.int32).max).astype(np.int32),
        _filled(plays, "skipped").astype(np.int8),
    )
    order = np.lexsort((ended, members))
    for own in np.split(order, np.flatnonzero(np.diff(members[order])) + 1):
        yield int(members[own[0]]), everyone[own]


def _filled(plays: pl.DataFrame, column: str) -> Ints:
    if column not in plays.columns:
        return np.full(plays.height, UNKNOWN)
    return plays[column].cast(pl.Int64).fill_null(UNKNOWN).to_numpy()
