"""Songs that outside services call similar."""

import numpy as np
import polars as pl

from recommender.arrays import NO_SCORES, Ints, Scores, distinct
from recommender.catalog import Catalog, song_ids

MOST_PER_SONG = 50


class Related:
    """For some songs, their similar songs with scores from 0 to 1."""

    def __init__(self) -> None:
        self._others: dict[int, Scores] = {}

    def add(self, related: pl.DataFrame, catalog: Catalog) -> None:
        """Take in rows of song, other and score. A pair that is already known gets the new score."""
        if related.is_empty():
            return
        songs, others = catalog.admit(song_ids(related)), catalog.admit(song_ids(related, "other"))
        scores = related["score"].cast(pl.Float32).fill_null(0).to_numpy().clip(0.01, 1)
        order = np.argsort(songs, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(songs[order])) + 1):
            song = int(songs[own[0]])
            old = self.of(song)
            rows, values = np.concatenate([others[own], old.rows]), np.concatenate([scores[own], old.values])
            rows, first = np.unique(rows, return_index=True)
            self._others[song] = Scores(rows, values[first])[rows != song].top(MOST_PER_SONG)

    def of(self, song: int) -> Scores:
        return self._others.get(song, NO_SCORES)

    def spread(self, songs: Scores) -> Scores:
        """Each similar song's scores, weighted by the values of the given songs and summed."""
        if not self._others:
            return NO_SCORES
        parts = [self.of(song) * value for song, value in zip(songs.rows.tolist(), songs.values, strict=True)]
        parts.append(NO_SCORES)
        return Scores.tally(np.concatenate([p.rows for p in parts]), np.concatenate([p.values for p in parts]))

    def sources(self, songs: Ints) -> dict[int, int]:
        """For each song similar to any of the given ones, the first of them."""
        known = [song for song in songs.tolist() if song in self._others] if self._others else []
        return {other: song for song in reversed(known) for other in self.of(song).rows.tolist()}

    def reached(self, songs: Ints) -> Ints:
        """The songs similar to any of the given ones."""
        known = self._others.keys() & songs.tolist() if self._others else ()
        return distinct(NO_SCORES.rows, *(self.of(song).rows for song in known))
