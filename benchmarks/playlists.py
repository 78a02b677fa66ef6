"""What putting a playlist in order costs, and how much it smooths, on invented songs.

Usage: python -m benchmarks.playlists
"""

import random
import time
from itertools import pairwise

import numpy as np
import polars as pl

from benchmarks.measuring import size
from bot.demo.music import invent_albums
from recommender import Recommender
from recommender.reranking.sequencing import order_for_flow

TRIALS = size(10, 1)


def roughness(songs):
    """The mean step in energy and in tempo, and how often an artist follows themselves."""
    steps = [
        (abs(a.sound["energy"] - b.sound["energy"]), abs(a.sound["tempo"] - b.sound["tempo"]), a.artist == b.artist)
        for a, b in pairwise(songs)
    ]
    return np.mean(steps, axis=0)


def main():
    rng = random.Random(0)
    catalog = [song for album in invent_albums(rng) for song in album]
    described = (
        {"song": number, "artist": song.artist, "title": song.title, "genres": [song.genre], **song.sound}
        for number, song in enumerate(catalog)
    )
    corpus = Recommender.fit(pl.DataFrame(described)).corpus
    print("songs  CPU ms  energy step  tempo step  same artist (shuffled, then in order)")
    for length in size((30, 100, 500), (10,)):
        before, after, spent = [], [], 0.0
        for _ in range(TRIALS):
            ids = rng.sample(range(len(catalog)), length)
            songs = [catalog[song] for song in ids]
            start = time.process_time()
            order = order_for_flow(corpus, ids, [song.artist for song in songs])
            spent += time.process_time() - start
            before.append(roughness(songs))
            after.append(roughness([songs[place] for place in order]))
        (energy, tempo, repeats) = zip(np.mean(before, axis=0), np.mean(after, axis=0), strict=True)
        print(
            f"{length:5}  {1000 * spent / TRIALS:6.0f}  {energy[0]:.2f} > {energy[1]:.2f}  "
            f"{tempo[0]:4.0f} > {tempo[1]:3.0f}  {repeats[0]:.1%} > {repeats[1]:.1%}"
        )


if __name__ == "__main__":
    main()
