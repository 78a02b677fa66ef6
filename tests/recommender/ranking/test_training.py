from dataclasses import replace
from datetime import timedelta

import numpy as np
import polars as pl
import pytest

from recommender.data.corpus import Corpus
from recommender.data.history import DAY, read_histories, seconds
from recommender.options import Options
from recommender.query import END_OF_TIME, Query, Task
from recommender.ranking import training
from recommender.ranking.examples import (
    catch_up,
    discovery_examples,
    next_track_examples,
    playlist_examples,
    split_lists,
)
from recommender.ranking.features import discovery, next_track, playlist
from recommender.ranking.learned import LearnedRanker
from recommender.ranking.training import Trainer, TrainingConfig, train
from tests.recommender import worlds
from tests.recommender.worlds import START, session

CUT = seconds(START + timedelta(days=5, hours=-1))


def read(plays=None, playlists=None):
    return Corpus.read(worlds.songs(range(400), described=True), plays, playlists, None, None)


def table(module, query):
    candidates = module.features(query, 20)
    return dict(zip(candidates.rows.tolist(), candidates.values.tolist(), strict=True))


def rng():
    return np.random.default_rng(0)


def test_no_next_track_feature_sees_the_future():
    """The same moment, asked of a corpus in which nothing later has happened, has the same features."""
    plays = worlds.listening()
    corpus = read(pl.concat([plays, session(0, range(200, 400), START + timedelta(days=30))]))
    examples = next_track_examples(corpus, corpus.before(CUT), seconds(START + timedelta(days=9)), 15, rng())
    asked = 0
    for query, _ in examples:
        then = read(plays.filter(pl.col("ended_at").dt.epoch("s") <= CUT))
        then.add_plays(query.member, query.plays[len(then.history(query.member)) :])
        served = Query(then, Options(audience=frozenset(range(9))), Task.NEXT_TRACK, query.member, query.at)
        assert query.plays.ended[-1] <= query.at
        trained, served = table(next_track, query), table(next_track, served)
        assert max(trained) < 200
        assert len(common := trained.keys() & served.keys()) > 0.9 * len(served)  # others have played more meanwhile
        assert all(trained[row] == pytest.approx(served[row], abs=1e-5) for row in common)
        asked += 1
    assert asked > 10


def test_no_feature_of_a_discovery_sees_the_future():
    plays = worlds.listening()
    corpus = read(pl.concat([plays, session(0, range(200, 400), START + timedelta(days=9))]))
    then = read(plays.filter(pl.col("ended_at").dt.epoch("s") <= CUT))
    examples = list(discovery_examples(corpus, corpus.before(CUT), CUT, 9, rng()))
    assert len(examples) > 5
    for query, _ in examples:
        served = Query(then, Options(audience=frozenset(range(9))), Task.DISCOVERY, query.member, CUT)
        assert table(discovery, query) == table(discovery, served) != {}


def test_a_corpus_that_catches_up_is_one_that_was_updated():
    plays, ended, earlier = worlds.listening(), pl.col("ended_at").dt.epoch("s"), CUT - 2 * DAY
    corpus = read(pl.concat([plays, session(0, range(200, 400), START + timedelta(days=9))]))
    past, then = corpus.before(earlier), read(plays.filter(ended <= earlier))
    assert list(next_track_examples(corpus, past, CUT, 15, rng()))  # these widen what the audience has seen
    catch_up(corpus, past, CUT)
    for member, later in read_histories(plays.filter(ended > earlier, ended <= CUT), then.catalog):
        then.add_plays(member, later)
    examples = list(discovery_examples(corpus, past, CUT, 9, rng()))
    assert len(examples) > 5
    for query, _ in examples:
        served = Query(then, Options(audience=frozenset(range(9))), Task.DISCOVERY, query.member, CUT)
        assert table(discovery, query) == table(discovery, served) != {}


def test_a_song_known_only_from_a_held_out_playlist_is_no_candidate():
    lists = [[*range(0, 100, 5), 5 * own + 1, 5 * own + 2] for own in range(10)]
    corpus = read(playlists=worlds.playlists(lists))
    asked, others = split_lists(corpus.playlists, 0.5, 5, rng())
    elsewhere = {song for basket in others for song in basket.songs.tolist()}
    for query, _ in playlist_examples(corpus.before(END_OF_TIME, others), asked, rng()):
        assert set() < set(table(playlist, query)) <= elsewhere


@pytest.mark.parametrize("module", [next_track, discovery, playlist])
def test_every_fixed_weight_names_a_feature(module):
    query = Query(read(worlds.listening()), Options(), Task.NEXT_TRACK, 0)
    assert set(module.FIXED_WEIGHTS) <= set(module.features(query, 5).names)


def test_little_data_leaves_the_fixed_weights():
    rankers = train(read(worlds.listening(), worlds.playlists([range(20)] * 20)))
    assert rankers.next_track.networks == rankers.discovery.networks == rankers.playlist.networks == ()


@pytest.mark.parametrize("small_plays", [0, 10**6])
def test_enough_plays_train_a_network_however_often_the_tables_are_rebuilt(monkeypatch, small_plays):
    """Each member plays the same 40 songs in one order, again and again."""
    monkeypatch.setattr(training, "SMALL_CORPUS_PLAYS", small_plays)
    monkeypatch.setattr(training, "NEXT_TRACK", replace(training.NEXT_TRACK, min_examples=30))
    days = [START + timedelta(days=day) for day in range(10)]
    corpus = read(pl.concat(session(member, range(40), day) for member in range(3) for day in days))
    ranker, history = train(corpus).next_track, corpus.history(0)[:-20]
    query = Query(corpus, Options(), Task.NEXT_TRACK, 0, int(history.ended[-1]))
    assert ranker.networks
    assert set(ranker.rank(query, 5).scores.top(3).rows.tolist()) <= set(range(20, 25))


def test_the_network_learns_what_the_fixed_weights_miss():
    """These members never come back to a song, which the fixed weights expect them to."""
    orders = [np.random.default_rng(member).permutation(400)[:300] for member in range(4)]
    corpus = read(pl.concat(session(m, order, START + timedelta(days=m)) for m, order in enumerate(orders)))
    past, fixed = (
        corpus.before(seconds(START + timedelta(days=3, hours=2))),
        LearnedRanker(next_track.features, next_track.FIXED_WEIGHTS),
    )
    trainer = Trainer(
        fixed,
        TrainingConfig(min_examples=10, max_examples=60, list_length=20, sample_size=60, hidden=(16,), epochs=100),
        rng(),
    )
    trainer.add_examples(next_track_examples(corpus, past, END_OF_TIME, 60, rng()))
    query = Query(
        past,
        Options(new_share=0.5),
        Task.NEXT_TRACK,
        2,
        int(past.history(2).ended[150]),
        known_plays=past.history(2)[:151],
    )
    unheard = [query.unheard(ranker.rank(query, 10).scores.top(30).rows).sum() for ranker in (fixed, trainer.fit())]
    assert unheard[0] < 15 < 25 <= unheard[1]
