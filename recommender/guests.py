"""Songs that the model knows for one question only, such as those of an uploaded playlist."""

from copy import copy

import numpy as np
import polars as pl

from recommender.corpus import Corpus
from recommender.outliers.traits import broken


def with_guests(corpus: Corpus, songs: pl.DataFrame) -> Corpus:
    """The corpus with a catalog of its own that also holds these songs. A null keeps what is known of a song."""
    known, view = corpus.catalog, copy(corpus)
    view.catalog = catalog = known.copy()
    rows = catalog.add(songs)
    catalog.broken[rows] = broken(catalog, rows)  # before known values hide the gap that a 0 bpm left
    rows = rows[rows < len(known)]
    for name in ("sound", "duration_ms", "year", "popularity"):
        before, after = getattr(known, name), getattr(catalog, name)
        after[rows] = np.where(np.isnan(after[rows]), before[rows], after[rows])
    without_genres = rows[catalog.genres[rows, 0] == 0]
    catalog.genres[without_genres] = known.genres[without_genres]
    return view
