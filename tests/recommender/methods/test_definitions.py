"""Each plain method against its definition, on cases small enough to work out by hand."""

from datetime import timedelta
from itertools import permutations

import numpy as np
import polars as pl
import pytest

from recommender import Method, MoodWeights, Options, Recommender
from recommender.data.catalog import Catalog
from recommender.methods.mood_window import best_assignment, similarity
from tests.recommender import worlds
from tests.recommender.worlds import START, ids, scene_of, session

LATER = START + timedelta(days=9)


def test_cooccurrence_sums_shared_lists_over_the_given_songs():
    model = Recommender.fit(worlds.songs(), playlists=worlds.playlists([[0, 1, 10], [0, 10, 10, 20], [1, 20, 30]]))
    assert [pick[:2] for pick in model.continue_playlist([0, 1], 3, Options(Method.COOCCURRENCE))] == [
        (10, 3),
        (20, 2),
        (30, 1),
    ]


def test_neighbours_counts_only_the_hundred_nearest_lists():
    near, far = [[0, 1, 10]] * 60 + [[0, 1, 20]] * 40, [[0, 30, 31, 32]] * 200
    model = Recommender.fit(worlds.songs(), playlists=worlds.playlists(near + far))
    picks = model.continue_playlist([0, 1], 2, Options(Method.NEIGHBOURS))
    assert [(pick.song, int(pick.score)) for pick in picks] == [(10, 60), (20, 40)]


def test_markov_counts_what_came_straight_after_the_last_song():
    model = Recommender.fit(worlds.songs(), plays=session(0, [0, 10, 30, 0, 20, 30, 0, 20, 30, 1, 2, 3, 4, 0]))
    picks = model.next_songs(0, START + timedelta(minutes=40), 2, Options(Method.MARKOV))
    assert [(pick.song, round(pick.score)) for pick in picks] == [(20, 2), (10, 1)]


def test_popular_counts_members_and_playlists_not_plays():
    plays = pl.concat([session(0, [1] * 9 + [2, 3]), session(1, [2, 3])])
    model = Recommender.fit(worlds.songs(), plays=plays, playlists=worlds.playlists([[3]]))
    assert ids(model.discover(9, LATER, 3, Options(Method.POPULAR))) == [3, 2, 1]


def test_clusters_share_the_picks_by_frequency():
    model = Recommender.fit(worlds.songs(described=True), plays=session(0, [*range(30), *range(120, 135)]))
    scenes = [scene_of(song) for song in ids(model.discover(0, LATER, 12, Options(Method.CLUSTERS)))]
    assert [scenes.count(scene) for scene in range(3)] == [8, 0, 4]


@pytest.mark.parametrize("size", [1, 3, 5])
def test_the_assignment_is_the_best_of_all_orders(size):
    table = np.random.default_rng(size).random((size, 30))
    best = [
        max(table[range(size), start + np.array(order)].mean() for order in permutations(range(size)))
        for start in range(31 - size)
    ]
    assert best_assignment(table) == pytest.approx(best)


def test_likeness_weighs_genre_loudness_and_tempo():
    columns = {"genres": [["a", "b"], ["a", "c"]], "loudness": [-5, -20], "tempo": [100, 125]}
    catalog = Catalog(worlds.songs(range(2)).hstack(pl.DataFrame(columns)))
    for weights, expected in ((MoodWeights(), 0.6 * 0.5 + 0.2 * 0.75 + 0.2 * 0.9), (MoodWeights(0, 0, 0.5), 0.9)):
        assert similarity(catalog, np.array([0]), np.arange(2), weights)[0] == pytest.approx([1, expected])


def test_the_mood_window_finds_the_same_artists_in_another_order():
    theirs = session(1, [100, 105, 110, 21, 1, 16, 6, 11, 77, 115, 120])
    model = Recommender.fit(worlds.songs(), plays=pl.concat([theirs, session(0, [0, 5, 10, 15, 20])]))
    pick = model.next_songs(0, START + timedelta(hours=0.5), 1, Options(Method.MOOD_WINDOW))[0]
    assert (pick.song, pick.score) == (77, pytest.approx(1))
