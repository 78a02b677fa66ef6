"""Taste clusters: how many earn a name, and how well the two halves of a history agree.

Usage: python -m benchmarks.clusters [--related RELATED.parquet] [PLAYS.parquet SONG_FACTS.parquet ...]
PLAYS has member, artist, title, ended_at and skipped. RELATED has artist and similar. Without PLAYS, all is invented.
"""

import argparse
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from benchmarks.measuring import number_songs, size
from recommender import Options
from recommender.data.corpus import Corpus
from recommender.names import artist_key
from recommender.query import Query
from recommender.taste.map import taste_map
from recommender.taste.member import kept_plays, play_counts, related_lookups

FEWEST_SHARED = 30  # songs in both halves


def invented():
    rng, count, start = np.random.default_rng(0), size(20_000, 1_500), datetime(2026, 1, 1, tzinfo=UTC)
    song = rng.zipf(1.2, count) % 600
    rows = pl.DataFrame({"member": rng.integers(3, size=count), "artist": song // 10, "title": song})
    ended = pl.Series([start + timedelta(minutes=3 * step) for step in range(count)])
    rows, songs = number_songs(rows.with_columns(pl.col("artist", "title").cast(pl.String), ended_at=ended))
    genres = [[("punk", "jazz", "house", "folk")[int(artist) % 4]] for artist in songs["artist"]]
    return rows, songs.with_columns(genres=pl.Series(genres))


def maps(songs, plays, related):
    """Each member's map, from these plays alone."""
    corpus, found = Corpus.read(songs, plays, None, None, None), {}
    for member in corpus.histories:
        query = Query(corpus, Options(), member=member)
        known = {one.key: related[one.key] for one in related_lookups(query) if one.key in related}
        found[member] = taste_map(corpus, play_counts(kept_plays(query)), None, known)
    return found


def agreement(first, second):
    _, these, those = np.intersect1d(first.songs, second.songs, return_indices=True)
    return adjusted_rand_score(first.labels[these], second.labels[those]) if len(these) >= FEWEST_SHARED else np.nan


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--related")
    parser.add_argument("tables", nargs="*")
    given = parser.parse_args()
    plays, songs = number_songs(pl.read_parquet(given.tables[0]), given.tables[1:]) if given.tables else invented()
    pairs = pl.read_parquet(given.related).group_by("artist").agg("similar").rows() if given.related else []
    related = {artist_key(artist): [*map(artist_key, similar[:20])] for artist, similar in pairs}

    whole = maps(songs, plays, related)
    clusters = [cluster for found in whole.values() for cluster in found.clusters]
    named = [cluster for cluster in clusters if cluster.genre or cluster.sounds]
    print(f"{len(whole)} members. {len(named)} of {len(clusters)} clusters earn a name", end=" ")
    print(f"({len(named) / len(clusters):.0%}), with {sum(one.share for one in named) / len(whole):.0%} of the plays.")
    plays, earlier = plays.sort("ended_at"), pl.int_range(pl.len()).over("member") < pl.len().over("member") // 2
    first, second = (maps(songs, plays.filter(half), related) for half in (earlier, ~earlier))
    scores = [agreement(first[member], second[member]) for member in first]
    print(f"Adjusted Rand index between halves: {np.nanmean(scores):.2f}, over {np.isfinite(scores).sum()} members.")


if __name__ == "__main__":
    main()
