"""The time to fit the model, beside ALS from the `implicit` library on the same plays (pip install implicit).

Usage: python -m benchmarks.fitting [FOLDER]
docs/quality.md describes the folder. Without one the plays are few and invented, and the figures mean nothing.
The model fits on one core, while ALS uses every core unless OMP_NUM_THREADS limits it. So both times are given.
"""

import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from benchmarks.quality import data, peers
from benchmarks.quality.replay import PLAY
from recommender import Recommender


def fit_als(plays):
    """On a matrix of sessions by the songs kept in them."""
    kept = plays.filter("kept")
    sessions, songs = (kept[column].rank("dense").to_numpy() - 1 for column in ("session", "song"))
    peers.Als(csr_matrix((np.ones(kept.height, np.float32), (sessions, songs))).sign())


def timed(name, fit):
    """Prints and returns the seconds of CPU and on the clock."""
    started = np.array([time.process_time(), time.perf_counter()])
    fit()
    seconds = [time.process_time(), time.perf_counter()] - started
    print("{}: {:.1f} s of CPU, {:.1f} s on the clock".format(name, *seconds))
    return seconds


if __name__ == "__main__":
    plays, songs = data.read(Path(sys.argv[1]), "plays") if sys.argv[1:] else data.invent("plays")
    print(f"{plays.height:,} plays of {songs.height:,} songs")
    own = timed("Auxcord", lambda: Recommender.fit(songs, plays=plays.select(PLAY)))
    if find_spec("implicit"):
        print("Ratio: {:.1f}× in CPU, {:.1f}× on the clock".format(*own / timed("ALS", lambda: fit_als(plays))))
