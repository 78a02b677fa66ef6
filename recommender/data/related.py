"""Songs that outside services call similar."""

import numpy as np
import polars as pl

from recommender.arrays import Ints, distinct
from recommender.data.catalog import Catalog, song_ids
from recommender.sparse import EMPTY_VECTOR, SparseVector

MAX_PER_SONG = 50


class RelatedSongs:
    """For some songs, their similar songs with scores from 0 to 1."""

    def __init__(self) -> None:
        self._others: dict[int, SparseVector] = {}

    def add(self, related: pl.DataFrame, catalog: Catalog) -> None:
        """Take in rows of song, other and score. A pair that is already known gets the new score."""
        if related.is_empty():
            return
        songs, others = catalog.ensure_rows(song_ids(related)), catalog.ensure_rows(song_ids(related, "other"))
        scores = related["score"].cast(pl.Float32).fill_null(0).to_numpy().clip(0.01, 1)
        order = np.argsort(songs, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(songs[order])) + 1):
            song = int(songs[own[0]])
            old = self.of(song)
            rows, values = np.concatenate([others[own], old.rows]), np.concatenate([scores[own], old.values])
            rows, first = np.unique(rows, return_index=True)
            self._others[song] = SparseVector(rows, values[first])[rows != song].top(MAX_PER_SONG)

    def of(self, song: int) -> SparseVector:
        return self._others.get(song, EMPTY_VECTOR)

    def weighted_sum(self, songs: SparseVector) -> SparseVector:
        """Each similar song's scores, weighted by the values of the given songs and summed."""
        if not self._others:
            return EMPTY_VECTOR
        parts = [self.of(song) * value for song, value in zip(songs.rows.tolist(), songs.values, strict=True)]
        parts.append(EMPTY_VECTOR)
        return SparseVector.accumulate(
            np.concatenate([p.rows for p in parts]), np.concatenate([p.values for p in parts])
        )

    def sources(self, songs: Ints) -> dict[int, int]:
        """Maps each song related to any of the given songs to the first of them that it is related to."""
        known = [song for song in songs.tolist() if song in self._others] if self._others else []
        return {other: song for song in reversed(known) for other in self.of(song).rows.tolist()}

    def similar_to(self, songs: Ints) -> Ints:
        """The songs similar to any of the given ones."""
        known = self._others.keys() & songs.tolist() if self._others else ()
        return distinct(EMPTY_VECTOR.rows, *(self.of(song).rows for song in known))
