import pickle
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.metrics import roc_auc_score

from recommender import Recommender
from recommender.evaluation.skips import evaluate_skips, figures
from recommender.skips.community import CommunityResiduals
from recommender.skips.examples import example_plays, queries_at
from recommender.skips.features import features
from recommender.skips.learners import Scaler
from recommender.skips.svdpp import Ratings, SvdPlusPlus
from recommender.skips.timeline import SkipTimeline, local_times
from recommender.skips.trees import BoostedTrees

START = datetime(2026, 1, 5, 18, tzinfo=UTC)
LATER = START + timedelta(days=70)
SONGS = pl.DataFrame({"song": range(120), "artist": [f"Band {n // 10}" for n in range(120)], "title": "Tune"})
DISLIKED, LIKED, UNHEARD_OF_DISLIKED, UNHEARD_OF_LIKED = 0, 50, 9, 59


def listening(members, days, per_day=30):
    """Everyone skips Band 0 and Band 1, and any song more readily after a skip. No song ending in 9 is played."""
    rng, rows = np.random.default_rng(0), []
    for member in members:
        for day in range(days):
            at, skipped = START + timedelta(days=day), False
            for song in rng.choice([song for song in range(120) if song % 10 != 9], per_day).tolist():
                skipped = bool(rng.random() < (0.9 if song < 20 else 0.5 if skipped else 0.05))
                played = int(rng.integers(1_000, 20_000)) if skipped else 200_000
                at += timedelta(milliseconds=played)
                rows.append((member, song, at, played, skipped))
    return pl.DataFrame(rows, ["member", "song", "ended_at", "played_ms", "skipped"], orient="row")


def run_of(member, songs, skipped, start=LATER):
    times = [start + timedelta(minutes=step) for step in range(len(songs))]
    played = 5_000 if skipped else 60_000
    return pl.DataFrame({"member": member, "song": songs, "ended_at": times, "played_ms": played, "skipped": skipped})


@pytest.fixture(scope="module")
def saved():
    return pickle.dumps(Recommender.fit(SONGS, plays=listening(range(4), days=50)))


@pytest.fixture
def model(saved):
    return pickle.loads(saved)


def test_learns_songs_and_judges_unheard_ones_by_their_artist(model):
    assert set(model.skips.blends) == {True, False}
    disliked, liked, *unheard = model.skip_risk(0, [DISLIKED, LIKED, UNHEARD_OF_DISLIKED, UNHEARD_OF_LIKED], LATER)
    assert disliked > 0.72 and liked < 0.35
    assert unheard[0] > unheard[1] + 0.2


def test_a_streak_counts_at_once_but_not_ahead_or_before_it_happened(model):
    soon, calm = LATER + timedelta(minutes=3), model.skip_risk(0, [LIKED], LATER - timedelta(hours=1))[0]
    model.update(plays=run_of(0, [60, 70, 80], skipped=True))
    model.update(plays=run_of(1, [60, 70, 80], skipped=False))
    assert model.skip_risk(0, [LIKED], soon)[0] > model.skip_risk(1, [LIKED], soon)[0] + 0.2
    assert model.skip_risk(0, [LIKED], soon, ahead=True)[0] == pytest.approx(calm, abs=0.12)
    assert model.skip_risk(0, [LIKED], LATER - timedelta(hours=1))[0] == calm


def test_a_songs_risk_does_not_depend_on_the_others_asked_about(model):
    model.update(plays=run_of(0, [60, 70, 80], skipped=False))
    songs, at = [DISLIKED, LIKED, 10**12, LIKED, UNHEARD_OF_LIKED], LATER + timedelta(minutes=3)
    alone = [model.skip_risk(0, [song], at)[0] for song in songs]
    assert model.skip_risk(0, songs, at) == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("in_session", [True, False])
def test_training_features_are_those_served_with_the_future_cut_off(model, in_session):
    corpus, history = model.corpus, model.corpus.history(0)
    community, timeline = CommunityResiduals(corpus, corpus.histories.items()), SkipTimeline(corpus, 0, history)
    plays = example_plays(timeline, in_session)[::97]
    trained = features(timeline, queries_at(timeline, plays, in_session), community, in_session)
    for place in range(len(plays)):
        query = queries_at(timeline, plays[[place]], in_session)
        served = features(SkipTimeline(corpus, 0, history[: query.cuts[0]]), query, community, in_session)
        expected = {name: float(column[place]) for name, column in trained.items()}
        assert {name: float(column[0]) for name, column in served.items()} == pytest.approx(expected, abs=1e-4)


def test_outlook_warns_only_on_evidence(model):
    model.update(songs=pl.DataFrame({"song": [500], "artist": "Strangers", "title": "New"}))
    model.update(plays=run_of(0, [DISLIKED] * 8, skipped=True))
    disliked, liked, strange = model.skip_outlook(0, [DISLIKED, LIKED, 500], LATER + timedelta(days=1))
    assert (disliked.song, disliked.warn, disliked.thin, disliked.skips, disliked.plays) == (0, True, False, 8, 8)
    assert (liked.warn, liked.thin) == (False, False)
    assert (strange.warn, strange.thin, strange.plays, strange.artist_plays) == (False, True, 0, 0)
    assert all(outlook.thin for outlook in model.skip_outlook(99, [DISLIKED, LIKED], LATER))


def test_others_inform_a_newcomer_until_they_are_forgotten():
    model = Recommender.fit(SONGS, plays=listening(range(3), days=10))
    disliked, liked = model.skip_risk(99, [DISLIKED, LIKED], LATER)
    assert disliked > liked + 0.05
    for member in range(3):
        model.forget(member)
    assert np.ptp([*model.skip_risk(99, [DISLIKED, LIKED], LATER), *model.skip_risk(0, [DISLIKED], LATER)]) < 1e-6


def test_ten_plays_are_enough_to_tell_songs_apart():
    plays = pl.concat([run_of(1, [0] * 5, True, START), run_of(1, [50] * 5, False, START + timedelta(days=1))])
    skipped, kept = Recommender.fit(SONGS, plays=plays).skip_risk(1, [0, 50], LATER)
    assert skipped > 0.6 and kept < 0.3


def test_unknown_outcomes_teach_nothing():
    scrobbles = listening(range(2), days=50).with_columns(skipped=pl.lit(None, pl.Boolean))
    model, empty = Recommender.fit(SONGS, plays=scrobbles), Recommender.fit(SONGS.clear())
    assert model.skip_risk(0, [DISLIKED, LIKED], LATER) == pytest.approx(empty.skip_risk(0, [DISLIKED, LIKED], LATER))
    assert len(model.skip_risk(0, [], LATER)) == 0
    assert evaluate_skips(model.corpus).is_empty()


def test_a_member_who_never_skips_is_low_risk():
    model = Recommender.fit(SONGS, plays=listening([1], days=100).with_columns(skipped=False))
    assert model.skip_risk(1, [DISLIKED], LATER)[0] < 0.05


def test_local_time_follows_the_members_clock_changes(model):
    model.set_time_zone(0, "Europe/Berlin")
    times = np.array([int(START.timestamp()), int((START + timedelta(days=180)).timestamp())])
    assert (local_times(model.corpus, 0, times) - times).tolist() == [3600, 7200]


def test_serving_imports_neither_scipy_nor_scikit_learn(saved):
    script = (
        "import pickle, sys, datetime as d; model = pickle.load(sys.stdin.buffer);"
        "now = d.datetime.now(d.UTC); model.skip_outlook(0, [1], now); model.member_taste(0);"
        "assert model.next_songs(0, now, 3) and model.for_group([0, 1], now, 3);"
        "assert not {'scipy', 'sklearn'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], input=saved, check=True, env={"PYTHONPATH": ":".join(sys.path)})


def test_trees_learn_an_interaction_as_well_as_scikit_learn():
    points = np.random.default_rng(0).standard_normal((6000, 4), np.float32)
    answers = (points[:, 0] * points[:, 1] > 0.3).astype(np.int8)
    steps, known, new = Scaler(points).steps(points), slice(5000), slice(5000, None)
    ours = BoostedTrees(steps[known], answers[known]).logits(steps[new])
    theirs = GradientBoostingClassifier(n_estimators=30, max_depth=6).fit(points[known], answers[known])
    assert roc_auc_score(answers[new], ours) > roc_auc_score(answers[new], theirs.decision_function(points[new])) - 0.01
    assert np.mean((ours > 0) == answers[new]) > 0.93


def test_trees_with_nothing_to_go_by_give_the_common_rate():
    blank, answers = np.zeros((4000, 3), np.int8), (np.arange(4000) % 4 == 0).astype(np.int8)
    assert BoostedTrees(blank, answers).logits(blank[:1]) == pytest.approx(np.log(1 / 3), abs=0.01)


def test_svd_finds_two_camps():
    members, items = (grid.ravel() for grid in np.mgrid[:30, :60])
    shares, seen = (members % 2 == items % 2) * 1.0, np.random.default_rng(0).random(len(items)) < 0.7
    svd = SvdPlusPlus(Ratings(members[seen], items[seen], shares[seen]))
    guesses = np.concatenate([svd.predict(member, np.arange(60)) for member in range(30)])
    assert np.abs(guesses - shares)[~seen].mean() < 0.2


def test_evaluation_ranks_the_models(model):
    table = {(row["when"], row["model"]): row for row in evaluate_skips(model.corpus).iter_rows(named=True)}
    assert len(table) == 12
    assert table["in a session", "blend"]["brier"] < table["in a session", "song skip rate"]["brier"] - 0.01
    assert table["ahead", "blend"]["warnings_right"] > 0.8


def test_auc_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    risk = rng.integers(0, 10, 300) / 10
    tests = pl.DataFrame({"member": 1, "risk": risk, "skipped": rng.random(300) < risk, "thin": False})
    found = figures(tests, "risk")
    assert found["auc"] == found["member_auc"] == pytest.approx(roc_auc_score(tests["skipped"], risk))
