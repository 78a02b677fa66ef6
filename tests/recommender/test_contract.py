"""What every method has to do."""

import pickle
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import polars as pl
import pytest

from recommender import Method, Options, Recommender
from tests.recommender import worlds
from tests.recommender.worlds import SCENE_SIZE, START, artist_of, ids, scene_of

PLAYS = worlds.listening(members=18)
MEMBER = 1
NOW = worlds.end_of(PLAYS, MEMBER)
OWN = PLAYS.filter(member=MEMBER)["song"].to_list()
GIVEN = OWN[-5:]


@pytest.fixture(scope="module", params=[True, False], ids=["described", "bare"])
def model(request):
    return Recommender.fit(worlds.songs(described=request.param), plays=PLAYS)


@pytest.fixture(params=list(Method))
def options(request):
    return Options(method=request.param)


def answers(model, n, options, member=MEMBER, given=GIVEN, at=NOW):
    return [
        model.next_songs(member, at, n, options),
        model.next_songs(member, at + timedelta(days=1), n, options),
        model.discover(member, at, n, options),
        model.continue_playlist(given, n, options),
    ]


def test_finds_the_planted_scene(model, options):
    if options.method is Method.POPULAR:
        pytest.skip("the same for everyone")
    for picks in answers(model, 2, options):
        assert [scene_of(song) for song in ids(picks)] == [MEMBER] * 2


def test_lists_are_full_ranked_and_without_repeats(model, options):
    for picks in answers(model, 100, options):
        assert len(set(ids(picks))) == 100
        assert [pick.score for pick in picks] == sorted((pick.score for pick in picks), reverse=True)


def test_leaves_out_what_was_just_played_given_or_heard(model, options):
    in_session, _, discoveries, continuation = answers(model, 500, options)
    assert not set(GIVEN) & {*ids(in_session), *ids(continuation)}
    assert set(ids(discoveries)) == set(worlds.songs()["song"]) - set(OWN)
    assert all(pick.new == (pick.song not in OWN) for pick in in_session + discoveries)


def test_an_unknown_member_or_song_gets_a_full_list(model, options):
    for picks in answers(model, 10, replace(options, liked=frozenset({-7})), member=2**63 - 1, given=[-7]):
        assert len(picks) == 10


def test_an_unknown_song_among_known_ones_changes_nothing(model, options):
    assert model.continue_playlist([-7, *GIVEN], 10, options) == model.continue_playlist(GIVEN, 10, options)


def test_an_empty_model_gives_empty_lists(options):
    for model in (
        Recommender.fit(worlds.songs([])),
        Recommender.fit(worlds.songs([]), PLAYS.clear(), worlds.playlists([])),
    ):
        assert answers(model, 5, options) == [[]] * 4


def test_a_catalog_alone_is_enough(options):
    assert [len(picks) for picks in answers(Recommender.fit(worlds.songs(described=True)), 5, options)] == [5] * 4


@pytest.mark.parametrize("count", [1, 2, 10])
@pytest.mark.parametrize("skipped", [True, False])
def test_a_first_member_is_served_without_a_refit(options, count, skipped):
    model, played = Recommender.fit(worlds.songs([])), range(0, 3 * count, 3)
    plays = worlds.session(0, played, skipped=played if skipped else ())
    model.update(songs=worlds.songs(described=True), plays=plays)
    assert [len(picks) for picks in answers(model, 5, options, 0, [0], worlds.end_of(plays, 0))] == [5] * 4


def test_variety_rules_hold_and_the_list_stays_full(model, options):
    plain = ids(model.next_songs(MEMBER, NOW, 4, options))
    strict = replace(
        options,
        artist_cap=2,
        rested=frozenset(plain[:1]),
        blocked_songs=frozenset(plain[1:2]),
        disliked=frozenset(plain[2:3]),
        blocked_artists=frozenset({artist_of(plain[3]).upper()}),
    )
    for picks in answers(model, 40, strict):
        by_artist = Counter(artist_of(song) for song in ids(picks))
        assert len(picks) == 40
        assert max(by_artist.values()) <= 2
        assert not set(plain) & set(ids(picks))
        assert artist_of(plain[3]) not in by_artist


def test_offers_and_names_only_what_the_audience_knows(model, options):
    audience = frozenset({MEMBER, 2})
    known = set(PLAYS.filter(pl.col("member").is_in(audience))["song"])
    for picks in answers(model, 200, replace(options, audience=audience)):
        assert picks
        assert set(ids(picks)) <= known
        assert all(set(pick.reason.members) <= audience and pick.reason.song in {None, *known} for pick in picks)


def test_later_plays_do_not_reach_an_earlier_answer(options):
    model = Recommender.fit(worlds.songs(), plays=PLAYS)
    before = [pick[:2] for pick in model.next_songs(MEMBER, NOW, 20, options)]
    model.update(plays=pl.concat([worlds.session(m, range(SCENE_SIZE), START + timedelta(days=30)) for m in (1, 4)]))
    assert [pick[:2] for pick in model.next_songs(MEMBER, NOW, 20, options)] == before


def test_a_saved_model_gives_the_same_answers(model, options):
    assert answers(pickle.loads(pickle.dumps(model)), 10, options) == answers(model, 10, options)
