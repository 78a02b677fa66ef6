"""Every reason is checked against the frames, the slow and obvious way."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest

from recommender import Method, Options, Recommender, Why, query
from recommender.picks import KINDS
from tests.recommender import worlds
from tests.recommender.worlds import artist_of, scene_of

AUDIENCE = frozenset(range(6))
PLAYS = worlds.listening().with_columns(skipped=pl.Series(np.random.default_rng(1).random(9 * 8 * 12) < 0.2))
SESSIONS = PLAYS.filter(pl.col("member").is_in(AUDIENCE)).with_columns(day=pl.col("ended_at").dt.date())
LIKED = 33


def kept(plays):
    return plays.filter(~pl.col("skipped"))


def expected(member, song, reason, at):
    """The count that the reason should give."""
    own = SESSIONS.filter(member=member)
    match reason.kind:
        case Why.AFTER:
            keeping = own.filter(pl.col("day").is_in(kept(own).filter(song=song)["day"].implode()))
            days = keeping.group_by("day").agg("song")["song"].to_list()
            return sum(reason.song in day[: day.index(song)][-5:] for day in days if song in day)
        case Why.TOGETHER:
            days = kept(SESSIONS).group_by("member", "day").agg("song")["song"].to_list()
            return sum(song in day and reason.song in day for day in days)
        case Why.FAVOURITE:
            times = kept(own).filter(song=song)["ended_at"]
            assert reason.this_week == (times > at - timedelta(days=7)).sum()
            return len(times)
        case Why.HOUR:
            times = kept(own).filter(song=song)["ended_at"]
            return sum((at - time + timedelta(hours=2)).seconds < 4 * 3600 for time in times)
        case Why.ARTIST:
            assert reason.artist == artist_of(song)
            return sum(artist_of(other) == reason.artist for other in set(kept(own)["song"]) - {song})
        case Why.LISTENERS:
            assert set(reason.members) == set(kept(SESSIONS).filter(song=song)["member"]) - {member}
            return len(reason.members)
        case Why.POPULAR:
            return kept(SESSIONS).filter(song=song)["member"].n_unique()
        case Why.SIMILAR | Why.LIKED:
            assert scene_of(reason.song) == scene_of(song)
            assert reason.genre in (None, f"genre {scene_of(song)}")
            return 0


@pytest.fixture(scope="module")
def picks():
    model, found = Recommender.fit(worlds.songs(described=True), plays=PLAYS), []
    methods = [Method.RANKER, Method.RANKER, Method.MOOD_WINDOW, Method.CLUSTERS, Method.MARKOV, Method.POPULAR]
    for member, method in enumerate(methods):
        options = Options(method, AUDIENCE, liked=frozenset({LIKED} if member == 0 else ()))
        now = worlds.end_of(PLAYS, member)
        for at, ask in ((now, model.next_songs), (now + timedelta(days=2), model.next_songs), (now, model.discover)):
            found += [(member, at, pick) for pick in ask(member, at, 50, options)]
    return found


def test_every_reason_is_true(picks):
    for member, at, pick in picks:
        assert pick.reason.count == expected(member, pick.song, pick.reason, at), pick
        assert pick.reason.song != pick.song or pick.reason.kind is Why.LIKED


def test_those_lists_use_every_kind(picks):
    # These histories are too short for a highlight, so test_highlights.py checks favourites.
    assert {pick.reason.kind for *_, pick in picks} >= set(KINDS) - {Why.FAVOURITE}


def test_counts_reach_back_beyond_the_plays_that_the_ranking_remembers(monkeypatch):
    monkeypatch.setattr(query, "MAX_PROFILE_PLAYS", 30)
    model, at = Recommender.fit(worlds.songs(described=True), plays=PLAYS), worlds.end_of(PLAYS, 0)
    picks = model.next_songs(0, at, 20, Options(audience=AUDIENCE))
    assert any(pick.reason.kind in (Why.FAVOURITE, Why.HOUR, Why.AFTER) and pick.reason.count > 3 for pick in picks)
    assert [pick.reason.count for pick in picks] == [expected(0, pick.song, pick.reason, at) for pick in picks]


@pytest.mark.parametrize(("minutes", "kind"), [(119, Why.HOUR), (122, Why.FAVOURITE)])
def test_about_this_time_of_day_is_within_two_hours(minutes, kind):
    plays = pl.concat([worlds.session(0, [7], worlds.START + timedelta(days=day)) for day in range(4)])
    later = worlds.session(0, range(10, 15), worlds.START + timedelta(days=4, hours=12))
    model = Recommender.fit(worlds.songs(), plays=pl.concat([plays, later]))
    picks = model.next_songs(0, worlds.START + timedelta(days=6, minutes=minutes), 10)
    assert [pick.reason.kind for pick in picks if pick.song == 7] == [kind]


def test_a_playlists_reasons_pay_no_heed_to_a_seed_song():
    model = Recommender.fit(worlds.songs())
    assert model.continue_playlist([0, 1], 3, Options(seed_song=100)) == model.continue_playlist([0, 1], 3)
