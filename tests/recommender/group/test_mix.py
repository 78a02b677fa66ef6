import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from recommender import Options, Why


def songs(picks):
    return [pick.song for pick in picks]


def test_a_heavy_listener_gets_no_more_of_any_prefix(room):
    room.hears(1, room.by(range(100, 160)) * 3, days=40)
    room.hears(2, room.by(range(200, 220)))
    room.hears(3, room.by(range(300, 320)), days=3, days_ago=200)
    served = Counter({1: 0, 2: 0, 3: 0})
    for pick in room.fit().for_group([1, 2, 3], room.now, 30):
        assert pick.suits == (pick.song // 10_000,)
        served[pick.suits[0]] += 1
        assert served[1] <= min(served.values()) + 1 and max(served.values()) - min(served.values()) <= 4
    assert served.total() == 30


def test_common_ground_comes_first_and_says_whom_it_is_for(room):
    for member in (1, 2, 3):
        room.hears(member, [*room.by(range(10 * member, 10 * member + 8)), 100, 200 + member])
    picks = room.fit().for_group([1, 2, 3], room.now, 5)
    assert picks[0].song == 100 and sorted(picks[0].reason.members) == [1, 2, 3]
    owner = picks[1].song - 200
    assert picks[1].suits[0] == owner and sorted(picks[1].suits) == [1, 2, 3] and picks[1].reason.members == (owner,)


def test_coming_back_to_a_song_outweighs_one_binge(room):
    room.hears(1, [100] * 50, days=1)
    room.hears(1, [200], days=6)
    assert songs(room.fit().for_group([1], room.now, 2)) == [200, 100]


@pytest.mark.parametrize(
    ("skips", "finishes", "unknown", "offered"),
    [(3, 0, 0, False), (8, 2, 0, False), (3, 0, 20, False), (2, 0, 0, True), (6, 4, 0, True)],
)
def test_a_song_that_one_member_nearly_always_skips_stays_out(room, skips, finishes, unknown, offered):
    room.hears(1, [100, 200])
    for days, skipped in ((skips, True), (finishes, False), (unknown, None)):
        room.hears(2, [100], days, skipped)
    assert (100 in songs(room.fit().for_group([1, 2], room.now, 10))) == offered


def test_fresh_songs_are_new_to_all_and_by_their_artists_first(room):
    room.hears(1, [100, 101])
    room.hears(2, [200])
    room.hears(2, [102], days=1, skipped=True)
    room.hears(3, room.by([1, 2, 9]), days=30)
    picks = room.fit().for_group([1, 2], room.now, 20, fresh=True)
    assert set(songs(picks)) == {103, 201, 202, 203, 900, 901, 902, 903}
    assert {(pick.song // 100, pick.suits, pick.reason.kind) for pick in picks[:2]} == {
        (1, (1,), Why.ARTIST),
        (2, (2,), Why.ARTIST),
    }
    assert all(pick.new for pick in picks)


def test_a_refill_keeps_the_rest_and_repays_whoever_lost_songs(room):
    room.hears(1, room.by(range(100, 120)))
    room.hears(2, room.by(range(200, 220)))
    model = room.fit()
    first = model.for_group([1, 2], room.now, 10)
    out = songs(pick for pick in first if pick.suits == (2,))[:3]
    staying = [song for song in songs(first) if song not in out]
    second = model.for_group([1, 2], room.now, 10, Options(rested=frozenset(out)), begun=staying)
    assert songs(second)[:7] == staying and not set(out) & set(songs(second))
    assert [pick.suits for pick in second[7:]] == [(2,)] * 3


def test_members_with_nothing_to_go_on_are_passed_over(room):
    room.hears(1, [100, 200])
    room.hears(2, [300], days=1, skipped=True)
    model = room.fit()
    assert model.for_group([], room.now, 5) == model.for_group([7], room.now, 5) == []
    assert model.for_group([2], room.now, 5) == []
    assert [pick.suits for pick in model.for_group([1, 1, 2, 7], room.now, 2)] == [(1,), (1,)]


def test_later_plays_are_not_looked_at(room):
    room.hears(1, [100], days_ago=20)
    room.hears(1, [200])
    (pick,) = room.fit().for_group([1], room.now.replace(month=5, day=15), 1)
    assert pick.song == 100


def test_a_long_list_is_filled_even_from_a_few_artists(room):
    room.hears(1, room.by([1, 2, 3], songs=20))
    assert len(room.fit().for_group([1], room.now, 50)) == 50


@pytest.mark.parametrize("seed", range(8))
def test_every_rule_holds_for_any_group(room, seed):
    rng, catalog = random.Random(seed), room.by(range(1, 40), songs=6)
    for member in range(1, 13):
        room.hears(member, rng.sample(catalog, rng.choice([1, 10, 60])), days=rng.randint(1, 6))
    audience = frozenset(rng.sample(range(1, 13), 6))
    blocked, rested = frozenset(rng.sample(catalog, 20)), frozenset(rng.sample(catalog, 20))
    options = Options(audience=audience, artist_cap=2, blocked_songs=blocked, blocked_artists=frozenset(["artist 7"]))
    picks = room.fit().for_group(range(1, 13), room.now, 15, replace(options, rested=rested))
    visible = {play["song"] for play in room.plays if play["member"] in audience}
    artists = [song // 100 for song in songs(picks)]
    assert len(set(songs(picks))) == 15 and set(songs(picks)) <= visible - blocked - rested
    assert 7 not in artists and max(Counter(artists).values()) <= 2 and all(a != b for a, b in pairwise(artists))
    assert all(pick.suits and set(pick.reason.members) <= set(pick.suits) <= audience for pick in picks)
