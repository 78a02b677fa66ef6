"""Skip risk: accuracy, time to fit and to answer, and SVD++ against Surprise's (pip install scikit-surprise).

Usage: python -m benchmarks.skips [PLAYS.parquet [SONG_FACTS.parquet ...]] [--members N]
PLAYS has member, artist, title, ended_at, played_ms and skipped. Without it, N members get 1,000 invented plays each.
"""

import argparse
from importlib.util import find_spec

import numpy as np
import polars as pl

from benchmarks.measuring import cpu, number_songs, size
from recommender.data.catalog import Catalog
from recommender.data.corpus import Corpus
from recommender.data.history import read_histories
from recommender.evaluation.skips import evaluate_skips
from recommender.skips import SkipModel
from recommender.skips.svdpp import FACTORS, Ratings, SvdPlusPlus


def invent(members):
    """Sessions of 20 plays. Each member dislikes some artists, and skips more on some days."""
    rng, step = np.random.default_rng(0), np.arange(members * 1000)
    member, song = step // 1000, (100_000 * rng.random(len(step)) ** 4).astype(int)
    skipped = (
        rng.random(len(step)) < 0.5 * ((song // 10 + member) % 4 == 0) + 0.4 * rng.random(members * 50)[step // 20]
    )
    ended = 1_767_225_600 + step % 1000 // 20 * 86_400 + step % 20 * 180
    plays = pl.DataFrame({"member": member, "song": song, "ended_at": ended, "skipped": skipped}).with_columns(
        pl.from_epoch("ended_at").dt.replace_time_zone("UTC"), played_ms=180_000 - 170_000 * pl.col("skipped")
    )
    songs = pl.DataFrame({"song": range(100_000), "title": "Song"})
    return plays, songs.with_columns(artist=pl.format("Artist {}", pl.col("song") // 10))


def time_model(corpus):
    model, seconds = cpu(SkipModel, corpus)
    print(f"fit: {seconds:.1f} s for {sum(map(len, corpus.histories.values())):,} plays")
    for ahead in (False, True):
        histories = list(corpus.histories.items())[:200]
        times = [cpu(model.risk, corpus, m, h.songs[-10:], int(h.ended[-1]), ahead)[1] for m, h in histories]
        print(f"ten songs, {ahead=}: median {1000 * np.median(times):.1f} ms, longest {1000 * max(times):.1f} ms")


def against_surprise(corpus):
    """Both fit the same nine tenths of up to 20,000 ratings, and predict the rest."""
    import surprise

    ratings = Ratings.of(corpus, corpus.histories.items())
    rows = pl.DataFrame([ratings.members, ratings.items, ratings.shares], ["member", "item", "share"]).head(20_000)
    rows = rows.sample(fraction=1, shuffle=True, seed=0)
    test, train = rows[: rows.height // 10], rows[rows.height // 10 :]
    ours, our_time = cpu(SvdPlusPlus, Ratings(*(column.to_numpy() for column in train)))
    data = surprise.Dataset(surprise.Reader(rating_scale=(0, 1))).construct_trainset([(*r, 0) for r in train.rows()])
    theirs, their_time = cpu(surprise.SVDpp(n_factors=FACTORS, cache_ratings=True, random_state=0).fit, data)
    for name, seconds, guess in (
        ("Auxcord", our_time, lambda member, item: ours.predict(member, np.array([item]))[0]),
        ("Surprise", their_time, lambda member, item: theirs.predict(member, item).est),
    ):
        error = np.sqrt(np.mean([(guess(member, item) - share) ** 2 for member, item, share in test.rows()]))
        print(f"SVD++ of {name}: {seconds:.3f} s on {train.height:,} ratings, RMSE {error:.4f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--members", type=int, default=size(100, 2))
    options = parser.parse_args()
    files = options.files
    plays, songs = number_songs(pl.read_parquet(files[0]), files[1:]) if files else invent(options.members)
    catalog = Catalog(songs)
    corpus = Corpus(catalog, {}, [])
    corpus.histories = dict(read_histories(plays, catalog))  # skip risk reads none of the corpus's tables
    time_model(corpus)
    if find_spec("surprise"):
        against_surprise(corpus)
    if files:
        with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=160, float_precision=3):
            print(evaluate_skips(corpus))


if __name__ == "__main__":
    main()
