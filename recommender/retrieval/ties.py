"""Tells songs that have a real tie to some others from songs that a ranking merely reached."""

from recommender.arrays import Bools, Ints, isin
from recommender.query import Query
from recommender.sparse import SparseVector


def tied(query: Query, rows: Ints, anchors: SparseVector) -> Bools:
    artist = query.corpus.catalog.artist
    return isin(artist[rows], artist[anchors.rows])
