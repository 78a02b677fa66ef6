"""Tells real artists from credits such as "Traditional", which unrelated songs share."""

import numpy as np

from recommender.arrays import Ints, isin
from recommender.data.catalog import Catalog

NOBODY = (
    *("Anonymous", "Anon.", "Anonyme", "Anónimo", "Anonymus", "Traditional", "Trad.", "Traditionnel", "Tradicional"),
    *("[unknown]", "Unknown Artist", "[no artist]", "Various Artists"),
)


def real_artists(catalog: Catalog, rows: Ints) -> Ints:
    """Each song's artist, or 0 where the credit names nobody."""
    artists = catalog.artist[rows]
    return np.where(isin(artists, catalog.artist_names.find(NOBODY)), 0, artists)
