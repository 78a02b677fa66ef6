import numpy as np
import polars as pl
import pytest

from recommender import Method
from recommender.evaluation import evaluate
from recommender.evaluation.metrics import clicks, ndcg, precision
from tests.recommender import worlds
from tests.recommender.worlds import SCENE_SIZE, SCENES


def hits(*places):
    return np.isin(np.arange(30), places)


def test_r_precision_looks_only_at_as_many_picks_as_there_are_right_songs():
    assert precision(hits(0, 3, 4), 3) == pytest.approx(1 / 3)


def test_ndcg_is_relative_to_the_best_possible_list():
    assert ndcg(hits(0, 1), 2, 10) == ndcg(hits(*range(30)), 50, 10) == 1
    assert ndcg(hits(2, 10), 1, 10) == 0.5


def test_clicks_counts_pages_before_the_first_hit():
    assert [clicks(own, 30) for own in (hits(9), hits(10, 25), hits(), hits()[:0])] == [0, 1, 4, 4]


def test_every_method_is_measured_and_the_ranker_beats_popularity():
    rng = np.random.default_rng(0)
    lists = [i % SCENES * SCENE_SIZE + rng.permutation(SCENE_SIZE)[:20] for i in range(60)]
    table = evaluate(worlds.songs(), worlds.listening(), worlds.playlists(lists), cases=8)
    for task, metric in (("next songs", "ndcg"), ("discovery", "precision"), ("playlists", "r_precision")):
        figures = dict(table.filter(task=task, metric=metric).select("method", "value").iter_rows())
        assert set(figures) >= set(Method) - {Method.LEAST_SKIPPED}
        assert figures[Method.RANKER] > figures[Method.POPULAR]
    assert table.filter(pl.col("metric").is_in(["coverage", "variety"]))["value"].is_between(0, 1).all()


def test_songs_first_heard_after_the_cut_cannot_be_guessed():
    plays = pl.concat(worlds.session(member, range(member * 200, member * 200 + 200)) for member in range(2))
    table = evaluate(worlds.songs(range(400)), plays, cases=3)
    assert table.filter(pl.col("metric") == "ndcg")["task"].unique().sort().to_list() == ["next songs", "sessions"]
    assert table.filter(metric="ndcg")["value"].max() == 0


def test_no_data_gives_an_empty_table():
    assert evaluate(worlds.songs([])).is_empty()
