"""The tasks on playlists that the model has not seen: continuing one, and finding the songs that do not belong."""

from importlib.util import find_spec
from itertools import cycle

import numpy as np
import polars as pl
from scipy import sparse

from benchmarks.measuring import size
from benchmarks.quality import peers
from benchmarks.quality.data import artist_numbers
from benchmarks.quality.defaults import OPTIONS, ids
from benchmarks.quality.scores import BOT, PEER
from recommender import Recommender
from recommender.evaluation.metrics import precision

HELD_OUT, SHORTEST = size((800, 35), (8, 30))
GIVEN = (1, 5, 10, 25)  # songs, in turn
PAGE = 10
OWN, PLANTED = 30, 3  # songs


class Split:
    """Holds out the same playlists for every seed. The model still knows the facts of their songs."""

    def __init__(self, rows, songs):
        lists = rows.group_by("playlist", maintain_order=True).agg(pl.col("song").unique(maintain_order=True))
        long = lists.filter(pl.col("song").list.len() >= SHORTEST)
        held_out = long[np.random.default_rng(0).permutation(long.height)[:HELD_OUT]]
        known = rows.join(held_out, on="playlist", how="anti", maintain_order="left")
        self.songs, self.held_out = songs, held_out["song"].to_list()
        self.model = Recommender.fit(songs, playlists=known.select("playlist", "position", "song"))
        self.matrix = self.as_matrix(known["playlist"].rank("dense") - 1, known["song"])

    def as_matrix(self, lists, songs):
        shape = (max(lists) + 1, self.songs.height)
        return sparse.csr_matrix((np.ones(len(songs), np.float32), (lists, songs)), shape).sign()


def continuation(split, rng):
    """The peer needs `pip install implicit`, and is left out without it."""
    artists, als = artist_numbers(split.songs), find_spec("implicit") and peers.Als(split.matrix)
    for songs, count in zip(split.held_out, cycle(GIVEN)):
        given, wanted = np.split(rng.permutation(songs), [count])
        pages = {BOT: ids(split.model.continue_playlist(given.tolist(), PAGE, OPTIONS))}
        if als:
            ranked = peers.ranking(als.scores(split.as_matrix([0] * count, given)), without=given)
            pages[PEER] = peers.capped(ranked, artists, PAGE)
        for column, picks in pages.items():
            yield "Playlist, precision@10", column, precision(np.isin(picks, wanted), PAGE)


def unique(split, rng):
    cosine, pool = peers.Cosine(split.matrix), np.concatenate(split.held_out)
    for own in split.held_out:
        planted = list(dict.fromkeys(rng.choice(pool[~np.isin(pool, own)], 10 * PLANTED).tolist()))[:PLANTED]
        songs = rng.permutation(own[:OWN] + planted)
        for column, method in ((BOT, split.model), (PEER, cosine)):
            oddest = songs[np.argsort(-method.oddness(songs.tolist()), kind="stable")]
            yield "Unique songs, precision@3", column, precision(np.isin(oddest, planted), PLANTED)
