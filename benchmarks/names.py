"""Finding songs: SongIndex against rapidfuzz over every name, and against SQLite's full-text search.

Usage: python -m benchmarks.names [NAMES.parquet ...]
Each file has artist and title; a `text` column holds real queries, such as video titles. Without files, 100,000
names are invented. An answer is right when it is any version of the song.
"""

import pickle
import random
import re
import sqlite3
import string
import sys

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process, utils

from benchmarks.measuring import cpu, number_songs, size
from recommender import SongIndex
from recommender.names import version_key
from recommender.names.keys import split_notes

NAMES, QUERIES = size(100_000, 500), size(500, 5)


def invent(rng):
    words = ["".join(rng.choice("bdfklmnprst") + rng.choice("aeiou") for _ in range(n % 3 + 1)) for n in range(9_000)]
    artists = [" ".join(rng.sample(words, 2)) for _ in range(10_000)]
    names = [(rng.choice(artists), " ".join(rng.sample(words, rng.randint(1, 4)))) for _ in range(NAMES)]
    return pl.DataFrame(names, ["artist", "title"], orient="row")


def with_typos(artist, title, rng):
    letters = list(" ".join(rng.sample([artist, title], 2)))
    for place in rng.choices(range(len(letters)), k=2):
        letters[place] = rng.choice(["", letters[place] * 2, rng.choice(string.ascii_lowercase)])
    return "".join(letters)


def make_queries(rows, rng):
    """By kind: how many answers count, and the texts with the artist and title that they mean."""
    names = [(a, t, split_notes(t)[0]) for a, t in rows.sample(QUERIES, seed=0).select("artist", "title").rows()]
    queries = {
        "two typos": (1, [(with_typos(artist, main, rng), artist, title) for artist, title, main in names]),
        "half typed": (5, [(f"{artist} {main[: len(main) // 2 + 1]}", artist, title) for artist, title, main in names]),
    }
    if "text" in rows.columns:
        real = rows.drop_nulls("text").sample(QUERIES, seed=0).select("text", "artist", "title").rows()
        queries |= {"real": (1, real), "real, in five": (5, real)}
    return queries


def auxcord(songs):
    index = SongIndex(songs)
    saved = pickle.dumps(index)
    print(f"  saved in {len(saved) / 1e6:.0f} MB, loaded in {cpu(pickle.loads, saved)[1]:.2f} s")
    return lambda text: [match.song for match in index.search(text, 5)]


def rapidfuzz(songs):
    def in_order(text):
        return " ".join(sorted(utils.default_process(text).split()))

    names = [in_order(name) for name in songs["artist"] + " " + songs["title"]]
    return lambda text: [found[2] for found in process.extract(in_order(text), names, scorer=fuzz.ratio)]


def full_text(songs):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE names USING fts5(song UNINDEXED, artist, title)")
    database.executemany("INSERT INTO names VALUES (?, ?, ?)", songs.rows())

    def search(text):
        any_word = re.sub(r"\w+", r'"\g<0>"', " ".join(re.findall(r"\w+", text)) or "_").replace(" ", " OR ")
        return [
            song for (song,) in database.execute("SELECT song FROM names(?) ORDER BY rank LIMIT 5", [any_word + "*"])
        ]

    return search


def main():
    rng, files = random.Random(0), [pl.read_parquet(path) for path in sys.argv[1:]]
    rows = pl.concat([file.select(pl.col("^(artist|title|text)$")) for file in files] or [invent(rng)], how="diagonal")
    queries, songs = make_queries(rows, rng), number_songs(rows)[1]
    for make in (auxcord, rapidfuzz, full_text):
        search, seconds = cpu(make, songs)
        print(f"{make.__name__}: {songs.height:,} songs indexed in {seconds:.1f} s")
        answers = {text: cpu(search, text) for text in {text for _, cases in queries.values() for text, *_ in cases}}
        for kind, (n, cases) in queries.items():
            right = [
                version_key(*meant) in {version_key(*songs.row(song)[1:]) for song in answers[text][0][:n]}
                for text, *meant in cases
            ]
            print(f"  {kind}: {np.mean(right):.3f}")
        middle, slow = 1000 * np.percentile([seconds for _, seconds in answers.values()], [50, 95])
        print(f"  a search: median {middle:.1f} ms, 95th percentile {slow:.1f} ms")


if __name__ == "__main__":
    main()
