"""The default method's options, and what `update` and `forget` do."""

from dataclasses import replace
from datetime import datetime, timedelta

import polars as pl
import pytest

from recommender import Method, MoodWeights, Options, Reason, Recommender, Why
from tests.recommender import worlds
from tests.recommender.worlds import START, artist_of, ids, scene_of, session

PLAYS = worlds.listening()
NOW = worlds.end_of(PLAYS, 0)
OWN = PLAYS.filter(member=0)["song"].to_list()
LATER = START + timedelta(days=20)
BOT = Options(artist_cap=2, one_version=True, new_share=1 / 3)


@pytest.fixture
def model():
    return Recommender.fit(worlds.songs(), plays=PLAYS)


def related(*rows):
    return pl.DataFrame(rows, ["song", "other", "score"], orient="row")


def test_a_play_changes_the_next_answer_at_once(model):
    def artists():
        return set(map(artist_of, ids(model.next_songs(0, LATER + timedelta(minutes=3), 3, BOT))))

    assert artist_of(70) not in artists()
    model.update(plays=session(0, [70, 71], LATER))
    assert artist_of(70) in artists()


def test_the_song_now_playing_leads_and_is_not_picked():
    days = [session(0, [10, 20, 30] if day % 2 else [40, 50, 60], START + timedelta(days=day)) for day in range(8)]
    model = Recommender.fit(worlds.songs(), plays=pl.concat([*days, session(0, range(100, 130, 5), LATER)]))
    for playing in (10, 40):
        picks = model.next_songs(0, LATER + timedelta(days=1), 50, Options(playing=playing))
        assert (picks[0].song, picks[0].reason) == (playing + 10, Reason(Why.AFTER, playing, 4))
        assert playing not in ids(picks)


def test_after_a_quiet_half_hour_the_habits_of_the_hour_lead():
    morning, evening = range(0, 40, 5), range(60, 100, 5)
    days = [START + timedelta(days=day) for day in range(10)]
    plays = [session(0, songs, day + timedelta(hours=h)) for day in days for songs, h in ((morning, -10), (evening, 0))]
    model = Recommender.fit(worlds.songs(), plays=pl.concat(plays))
    assert set(ids(model.next_songs(0, LATER - timedelta(hours=10), 3))) < set(morning)
    assert set(ids(model.next_songs(0, LATER, 3))) < set(evening)


def test_a_skipped_song_ranks_below_its_kept_neighbours():
    days = [session(0, range(0, 60, 5), START + timedelta(days=day), skipped=[10]) for day in range(6)]
    model = Recommender.fit(worlds.songs(), plays=pl.concat([*days, session(0, [0], LATER)]))
    for method in (Method.RANKER, Method.LEAST_SKIPPED):
        assert 10 not in ids(model.next_songs(0, LATER, 4, Options(method=method)))


def test_a_seed_song_sets_taste_aside(model):
    picks = model.next_songs(0, NOW, 10, replace(BOT, seed_song=130))
    assert {scene_of(song) for song in ids(picks)} == {2}
    assert {pick.reason.song for pick in picks} == {130}
    assert all(pick.new for pick in picks)


@pytest.mark.parametrize("share", [0, 1 / 3, 1])
def test_the_share_of_new_songs_holds_under_the_cap_and_fits_the_moment(model, share):
    picks = model.next_songs(0, NOW, 9, replace(BOT, new_share=share))
    assert sum(pick.new for pick in picks) == round(9 * share)
    assert {scene_of(song) for song in ids(picks)} == {0}


@pytest.mark.parametrize("adventure", [0, 0.5, 1])
def test_adventure_is_the_share_of_new_artists(model, adventure):
    picks = model.discover(0, NOW, 10, adventure=adventure)
    assert sum(artist_of(song) not in map(artist_of, OWN) for song in ids(picks)) == 10 * adventure


def test_no_adventure_means_favourite_artists_before_those_heard_in_passing():
    others = [session(member, [0, 1, 2, 5, 6, 7]) for member in range(1, 5)]
    model = Recommender.fit(worlds.songs(), plays=pl.concat([session(0, [0, 1, 2, 5]), *others]))
    assert set(ids(model.discover(0, LATER, 2))) == {6, 7}
    assert set(ids(model.discover(0, LATER, 2, adventure=0))) == {3, 4}


@pytest.mark.parametrize("method", [Method.MARKOV, Method.LEAST_SKIPPED])
def test_other_methods_fill_their_share_of_new_songs_from_the_members_scene(model, method):
    picks = model.next_songs(0, NOW, 3, replace(BOT, method=method, new_share=1))
    assert {(scene_of(pick.song), pick.new) for pick in picks} == {(0, True)}


def test_one_version_of_a_song_and_none_of_a_given_one():
    titles = ["Tide", "Tide - Live", "Ember", "Ember (Acoustic)", "Ember - 2011 Remaster", "Ember, Pt. 2"]
    songs = pl.DataFrame({"song": range(6), "artist": "Band", "title": titles})
    model = Recommender.fit(songs, playlists=worlds.playlists([range(6), [0, 3]]))
    assert len(model.continue_playlist([0], 10)) == 5
    assert ids(model.continue_playlist([0], 10, Options(one_version=True))) == [3, 5]


def test_blocked_songs_leave_the_mood_as_well(model):
    model.update(plays=session(0, range(120, 125), NOW + timedelta(minutes=3)))
    at = NOW + timedelta(minutes=15)
    assert ids(model.next_songs(0, at, 10)) != ids(model.next_songs(0, NOW, 10))
    for block in (
        Options(blocked_artists=frozenset({artist_of(120)})),
        Options(blocked_songs=frozenset(range(120, 125))),
    ):
        assert ids(model.next_songs(0, at, 10, block)) == ids(model.next_songs(0, NOW, 10, block))


def test_likes_and_dislikes_reach_the_artists_other_songs(model):
    def place(song, **feedback):
        return ids(model.next_songs(0, NOW, 100, Options(**feedback))).index(song)

    plain = ids(model.next_songs(0, NOW, 100))
    for song, feedback, direction in ((plain[30], "liked", -1), (plain[0], "disliked", 1)):
        sibling = song + 1 if song % 5 == 0 else song - 1
        assert direction * (place(song, **{feedback: frozenset({sibling})}) - place(song)) > 0


def test_a_disliked_song_is_never_given_as_a_reason(model):
    options = Options(disliked=frozenset(OWN[-20:]))
    picks = [
        pick for ask in (model.next_songs, model.discover) for at in (NOW, LATER) for pick in ask(0, at, 50, options)
    ]
    assert not {pick.reason.song for pick in picks} & options.disliked


def test_a_like_brings_discoveries_from_outside_ones_taste(model):
    picks = model.discover(0, NOW, 40, Options(liked=frozenset({130})))
    assert Reason(Why.LIKED, 130) in [pick.reason for pick in picks if pick.song in range(131, 135)]


def test_ten_plays_and_an_outside_service_give_discoveries():
    model, alone = (
        Recommender.fit(worlds.songs(range(10)), plays=session(7, range(10))),
        Options(audience=frozenset({7})),
    )
    assert model.discover(7, LATER, 10, alone) == []
    model.update(
        songs=worlds.songs(range(100, 140)), related=related(*((i % 10, 100 + i, 1 - i / 40) for i in range(20)))
    )
    picks = model.discover(7, LATER, 30, alone)
    assert sorted(ids(picks)) == list(range(100, 120))
    assert ids(picks)[0] < 105
    assert all(pick.reason == Reason(Why.SIMILAR, pick.song % 10) for pick in picks)


@pytest.mark.parametrize("without", ["genres", "tempo"])
def test_a_public_catalog_serves_by_genre_or_by_sound(without):
    songs = worlds.songs(described=True, public=True).drop(without)
    model = Recommender.fit(songs, plays=session(7, range(60, 70)))
    picks = model.discover(7, LATER, 10, Options(audience=frozenset({7})))
    assert {(scene_of(pick.song), pick.reason.kind) for pick in picks} == {(1, Why.SIMILAR)}


def test_an_audience_sees_its_own_public_and_related_songs_as_they_change():
    lists = pl.concat(
        [worlds.playlists([[2]], member=None), worlds.playlists([[], [3]], member=0)], how="vertical_relaxed"
    )
    model = Recommender.fit(
        worlds.songs(range(9)), plays=pl.concat([session(0, [0]), session(1, [1])]), playlists=lists
    )

    def seen(*members):
        return [song for song, visible in enumerate(model.visible(range(10), frozenset(members))) if visible]

    assert (seen(), seen(0), seen(1)) == ([2], [0, 2, 3], [1, 2])
    model.update(worlds.songs([4], public=True), session(1, [5]), related((0, 6, 1.0), (6, 7, 1.0), (4, 8, 1.0)))
    assert (seen(0), seen(1)) == ([0, 2, 3, 4, 6], [1, 2, 4, 5])
    model.forget(1)
    assert seen(1) == [2, 4]


def test_a_forgotten_member_leaves_no_reason_behind(model):
    for member in range(1, 9):
        model.forget(member)
    assert {pick.reason[1:] for pick in model.discover(99, NOW, 200) if pick.song not in OWN} == {
        Reason(Why.POPULAR)[1:]
    }
    assert all(pick.reason.kind is not Why.TOGETHER for pick in model.continue_playlist([70], 200))


def test_forget_and_update_replace_a_history(model):
    model.forget(0)
    model.update(plays=session(0, range(60, 70)))
    assert set(ids(model.discover(0, LATER, 500))) == set(worlds.songs()["song"]) - set(range(60, 70))


def test_plays_may_arrive_out_of_order(model):
    late = Recommender.fit(worlds.songs(), plays=PLAYS)
    model.update(plays=pl.concat([session(0, [5, 6], START - timedelta(days=1)), session(0, [7], LATER)]))
    late.update(plays=session(0, [7], LATER))
    late.update(plays=session(0, [5, 6], START - timedelta(days=1)))
    assert late.next_songs(0, LATER, 20) == model.next_songs(0, LATER, 20)


def test_a_known_song_is_refreshed(model):
    model.update(songs=worlds.songs([0]).with_columns(artist=pl.lit("Renamed")))
    assert set(range(180)) - set(
        ids(model.discover(99, NOW, 500, Options(blocked_artists=frozenset({"renamed"}))))
    ) == {0}


def test_ids_are_any_64_bit_integers():
    songs = [-(2**63), -1, 0, 2**53 + 1, 2**53 + 2, 2**63 - 1]
    frame = pl.DataFrame({"song": songs, "artist": list("abcdef"), "title": "x"})
    model = Recommender.fit(frame[:3], plays=session(2**63 - 1, songs[:3]))
    model.update(songs=frame[3:], plays=session(2**63 - 2, songs))
    picks = model.discover(2**63 - 1, LATER, 10)
    assert sorted(ids(picks)) == songs[3:]
    assert {pick.reason.members for pick in picks} == {(2**63 - 2,)}


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.next_songs(0, datetime(2024, 1, 1), 5),  # noqa: DTZ001
        lambda model: model.discover(0, NOW, 5, adventure=1.5),
        lambda model: Options(artist_cap=0),
        lambda model: Options(new_share=2),
        lambda model: MoodWeights(0, 0, 0),
        lambda model: MoodWeights(genre=-1),
    ],
)
def test_bad_arguments_are_refused(model, call):
    with pytest.raises(ValueError, match=r"must|needs"):
        call(model)


def test_discoveries_come_from_beside_the_members_songs_in_other_peoples_listening():
    others = [session(member, [0, 50, *range(100, 150, 5), 170]) for member in range(1, 4)]
    model = Recommender.fit(worlds.songs(), plays=pl.concat([session(0, [0]), *others]))
    strangers = [song for song in ids(model.discover(0, LATER, 60)) if song >= 50]
    assert strangers[0] == 50
    assert strangers.index(100) < strangers.index(170)


def test_an_unknown_song_is_continued_with_something_of_every_scene():
    lists = [range(10)] * 9 + [range(60, 70)] * 3 + [range(120, 130)] * 2
    model = Recommender.fit(worlds.songs(), playlists=worlds.playlists(lists))
    assert [scene_of(song) for song in ids(model.continue_playlist([999], 3))] == [0, 1, 2]


def test_another_version_of_a_known_song_is_not_new():
    songs = worlds.songs(range(10)).with_columns(pl.col("title").replace({"Song 1": "Song 0 - Sped Up"}))
    model = Recommender.fit(songs, plays=pl.concat([session(0, [0, 5, 6, 7, 8, 9]), session(1, range(4))]))
    for ask in (model.discover, model.next_songs):
        assert 1 in ids(ask(0, LATER, 10))
        assert {1, 2} & set(ids(ask(0, LATER, 10, Options(one_version=True)))) == {2}
    for one_version in (False, True):
        assert (1 in ids(model.for_group([0], LATER, 10, Options(one_version=one_version), fresh=True))) != one_version


def test_the_share_of_new_songs_is_not_filled_with_songs_for_which_nothing_speaks():
    days = [session(0, range(20), START + timedelta(days=day)) for day in range(3)]
    songs = worlds.songs([*range(20), *range(100, 120)], popularity=1.0)
    picks = Recommender.fit(songs, plays=pl.concat(days)).next_songs(0, LATER, 9, Options(new_share=1 / 3))
    assert len(picks) == 9
    assert max(ids(picks)) < 20


def test_an_adventure_passes_over_everyones_hit_for_a_song_that_a_few_keep():
    crowd = [session(member, [0, 1, 2, 3, 100]) for member in range(1, 31)]
    few = [session(member, [0, 1, 2, 4, 110]) for member in range(31, 35)]
    model = Recommender.fit(worlds.songs(), plays=pl.concat([session(0, [0, 1, 2]), *crowd, *few]))
    plain = ids(model.discover(0, LATER, 4))
    assert plain.index(3) < plain.index(4)
    assert plain.index(100) < plain.index(110)
    assert [ids(model.discover(0, LATER, 1, adventure=adventure)) for adventure in (0, 1)] == [[4], [110]]


def test_discoveries_follow_what_alike_members_have_played_since_the_fit():
    model = Recommender.fit(worlds.songs())
    model.update(plays=pl.concat([session(0, range(5)), session(1, [*range(5), 100]), session(2, [60, 150])]))
    pick = model.discover(0, LATER, 1)[0]
    assert (pick.song, pick.reason.members) == (100, (1,))
