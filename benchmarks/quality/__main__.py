"""How good Auxcord's answers are under the bot's defaults, beside well-known methods.

Usage: python -m benchmarks.quality [FOLDER] [--tasks NAME ...] [--seed N]
docs/quality.md describes the folder and each task. Without a folder the data is invented, and the scores mean nothing.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.quality import data, listening, playlists, requests, skips
from benchmarks.quality.replay import Split
from benchmarks.quality.scores import print_header, print_scores

# Each task, with the table that it reads and the class that splits that table and fits on it.
TASKS = {
    "next": (listening.next_songs, "plays", Split),
    "day-one": (listening.day_one, "plays", None),
    "discovery": (listening.discovery, "plays", Split),
    "groups": (listening.groups, "plays", Split),
    "skips": (skips.skips, "plays", Split),
    "playlists": (playlists.continuation, "playlists", playlists.Split),
    "unique": (playlists.unique, "playlists", playlists.Split),
    "words": (requests.words, "playlists", requests.Split),
    "radio": (requests.radio, "playlists", requests.Split),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--seed", type=int, default=0, help="draws other test cases")
    given = parser.parse_args()

    @cache
    def prepared(table, split):
        rows, songs = data.read(given.folder, table) if given.folder else data.invent(table)
        return split(rows, songs) if split else (rows, songs)

    print_header()
    for task, table, split in map(TASKS.get, given.tasks):
        print_scores(task(prepared(table, split), np.random.default_rng(given.seed)))


if __name__ == "__main__":
    main()
