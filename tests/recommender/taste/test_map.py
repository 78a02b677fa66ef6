from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from recommender import Recommender

START = datetime(2026, 1, 5, tzinfo=UTC)
SIDE = np.arange(60) // 30
NAMES = pl.DataFrame({"song": range(60), "artist": [f"Band {n // 10}" for n in range(60)], "title": "Tune"})


def plays(days):
    """Two days in three are spent on the first thirty songs, and the third on the others."""
    rng = np.random.default_rng(0)
    rows = [
        (1, 30 * (day % 3 == 2) + int(song), START + timedelta(days=day, minutes=3 * step))
        for day in range(days)
        for step, song in enumerate(rng.permutation(30)[:20])
    ]
    return pl.DataFrame(rows, ["member", "song", "ended_at"], orient="row")


def described():
    noise = np.random.default_rng(0).normal(0, 0.02, (4, 60))
    return NAMES.with_columns(
        genres=pl.Series([["techno"]] * 30 + [["folk"]] * 30),
        tempo=140 - 60 * SIDE + 100 * noise[0],
        acousticness=0.1 + 0.8 * SIDE + noise[1],
        danceability=0.6 + noise[2],
        valence=0.5 + noise[3],
    )


def test_clusters_by_sound_are_described_and_drawn_apart():
    model = Recommender.fit(described(), plays=plays(30))
    taste = model.member_taste(1)
    loud, quiet = taste.clusters
    assert (taste.basis, set(loud.songs), loud.share) == ("sound", set(range(30)), pytest.approx(2 / 3))
    assert (loud.genres, quiet.genres, set(quiet.artists)) == (["techno"], ["folk"], {"Band 3", "Band 4", "Band 5"})
    assert {(trait.feature, trait.high) for trait in quiet.traits} == {("tempo", False), ("acousticness", True)}
    nearest = np.linalg.norm(taste.points[:, None] - taste.points, axis=2).argsort(1)[:, 1]
    assert (taste.labels[nearest] == taste.labels).mean() > 0.95
    assert taste.ks[np.nanargmax(taste.silhouettes)] == taste.k == 2
    assert taste.costs[0] > 5 * taste.costs[1]
    assert model.member_taste(1).points.tolist() == taste.points.tolist()


def test_without_features_listening_parts_the_songs():
    taste = Recommender.fit(NAMES, plays=plays(30)).taste_map(range(60), k=2)
    assert taste.basis == "listening"
    assert sorted(sorted(group.songs) for group in taste.clusters) == [list(range(30)), list(range(30, 60))]
    assert all(group.traits == () for group in taste.clusters)


def test_a_map_by_sound_counts_the_songs_that_it_leaves_out():
    songs = pl.concat([described().head(50), NAMES.tail(10)], how="diagonal")
    taste = Recommender.fit(songs).taste_map(range(60))
    assert (taste.basis, taste.left_out, len(taste.songs)) == ("sound", 10, 50)


@pytest.mark.parametrize("count", [0, 1, 2, 10])
def test_a_first_day_gives_each_song_its_own_place(count):
    taste = Recommender.fit(NAMES, plays=plays(1).head(count)).member_taste(1)
    assert np.isfinite(taste.points).all()
    assert len(np.unique(taste.points, axis=0)) == sum(len(group.songs) for group in taste.clusters) == count
