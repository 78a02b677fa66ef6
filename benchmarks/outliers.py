"""Outliers: K-Prototypes against kmodes', and how many planted strangers each method finds.

Usage: python -m benchmarks.outliers [--hits top10s.csv] [PLAYLISTS.parquet SONG_FACTS.parquet ...]
PLAYLISTS has playlist, position, artist and title. Without --hits, the clustered points are invented.
"""

import argparse

import numpy as np
import polars as pl
from kmodes.kprototypes import KPrototypes

from benchmarks.measuring import cpu, number_songs, size
from recommender import OutlierMethod, Recommender
from recommender.taste.clustering import cluster
from recommender.taste.prototypes import scale_and_reduce

K, RESTARTS, TRIALS, STRANGERS = 7, 10, 500, 3


def invented_points(count):
    rng = np.random.default_rng(0)
    return rng.random((count, 10)) ** 2, np.c_[rng.zipf(1.3, count) % 200, rng.zipf(1.6, (count, 2)) % 20] + 1


def hit_points(path):
    hits = pl.read_csv(path, encoding="cp1252")
    categories = hits.select(pl.col("artist", "top genre", "year").rank("dense"))
    return hits[:, -10:].to_numpy(), categories.to_numpy().astype(int)


def against_kmodes(numbers, categories):
    numbers = scale_and_reduce(numbers)
    ours, our_time = cpu(cluster, numbers, K, categories, RESTARTS)
    peer = KPrototypes(K, n_init=RESTARTS, random_state=0)
    _, their_time = cpu(lambda: peer.fit(np.c_[numbers, categories], categorical=[5, 6, 7]))
    print(f"{len(numbers):,} songs. Auxcord: {our_time:.3f} s, cost {ours.costs.sum():.1f}.", end=" ")
    print(f"kmodes: {their_time:.1f} s, cost {peer.cost_:.1f}")


def planted(rows, songs):
    """Set some playlists aside, and add to each a few songs of the others. All have audio features."""
    rng = np.random.default_rng(0)
    described = rows.join(songs.drop_nulls("tempo"), on="song", how="semi", maintain_order="left")
    lists = described.group_by("playlist", maintain_order=True).agg(pl.col("song").unique(maintain_order=True).head(40))
    lists = lists.filter(pl.col("song").list.len() >= 20).sample(TRIALS, seed=0)
    pool = lists["song"].explode().to_numpy()
    trials = [
        [*rng.choice(pool[~np.isin(pool, own)], STRANGERS, replace=False), *own] for own in lists["song"].to_list()
    ]
    others = rows.join(lists, on="playlist", how="anti").select("playlist", "position", "song")
    for every in (1, 30, None):
        known = others.filter(pl.col("playlist") % every == 0) if every else others.clear()
        model = Recommender.fit(songs, playlists=known)
        for method in OutlierMethod if every is None else [OutlierMethod.COMPANY]:
            runs = [cpu(lambda trial, m=model, way=method: m.oddness(trial, method=way), trial) for trial in trials]
            # Ties go against the strangers, which come first.
            found = np.mean([np.argsort(scores, kind="stable")[-STRANGERS:] < STRANGERS for scores, _ in runs])
            took = 1000 * np.median([seconds for _, seconds in runs])
            print(f"{method}, knowing {known['playlist'].n_unique():,} playlists: found {found:.3f}, {took:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--hits")
    options = parser.parse_args()
    against_kmodes(*(hit_points(options.hits) if options.hits else invented_points(size(600, 40))))
    if options.files:
        planted(*number_songs(pl.read_parquet(options.files[0]), options.files[1:]))


if __name__ == "__main__":
    main()
