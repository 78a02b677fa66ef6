"""Discovery, the new share of next songs and group mixes, from the world and from the server."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from recommender import Artist, Kind, Mode, Options, Question, Shortfall, Track, Why
from tests.recommender import worlds
from tests.recommender.world import music
from tests.recommender.world.music import IDS, NOW, OPTIONS, Asked, fit, genre_of, is_calm, plays

OWN = ["Folk 0", "Folk 1", "Folk 2", "Folk 3"]
MODEL = fit(plays(1, OWN), plays(2, ["Metal 0", "Metal 1"]), plays(3, ["Rap 0", "Rap 1"]))


def discover(model=MODEL, text="", **fields):
    return Asked(model, text, Mode.DISCOVER, **fields)


@pytest.mark.parametrize("urgent_only", [False, True])
def test_discoveries_are_unheard_songs_by_own_and_related_artists(urgent_only):
    asked = discover(urgent_only=urgent_only)
    assert asked.genres == {"Folk"}
    assert Counter(artist in OWN for artist in asked.artists) == {True: 7, False: 3}
    assert all(pick.new for pick in asked.picks)
    for pick, (artist, title) in zip(asked.picks, asked.songs, strict=True):
        if artist in OWN:
            assert title in {f"Tune {number}" for number in range(2, 8)}
            assert (pick.reason.kind, pick.reason.artist, pick.reason.count) == (Why.ARTIST, artist, 2)
        else:
            assert (pick.reason.kind, pick.reason.artist in OWN, pick.reason.count) == (Why.RELATED, True, 4)


def test_the_ends_of_the_adventure_keep_to_their_sort():
    bold = discover(adventure=1)
    assert sorted(bold.artists[:4]) == ["Folk 4", "Folk 5", "Folk 6", "Folk 7"]
    assert len(bold.picks) == 8
    assert bold.shortfall is not None
    assert set(discover(adventure=0).artists) == set(OWN)


@pytest.mark.parametrize(("n", "adventure", "new"), [(8, None, 2), (9, None, 3), (10, 0.3, 3), (5, 0.1, 1)])
def test_the_share_by_new_artists_is_rounded_up(n, adventure, new):
    assert sum(artist not in OWN for artist in discover(n=n, adventure=adventure).artists) == new


def test_answering_again_leaves_out_what_was_rested_or_played_since():
    model = fit(plays(1, OWN), plays(2, ["Folk 0", "Folk 1"], ["Tune 2"]))
    first = discover(model)
    rested, played = ("Folk 0", "Tune 2"), ("Folk 1", "Tune 2")
    assert {rested, played} <= set(first.songs)
    model.update(plays=plays(1, [played[0]], [played[1]], days=1))
    question = Question(Mode.DISCOVER, (1,), NOW, options=replace(OPTIONS, rested=frozenset({IDS[rested]})))
    again = model.answer_again(question, first.answer)
    songs = {(track.artist, track.title) for track in again.tracks.values()}
    assert len(songs) == 10 and not {rested, played} & songs


def test_an_artist_whose_songs_were_just_suggested_gives_way():
    first = discover(adventure=1).artists[0]
    suggested = [(first, "Tune 6"), (first, "Tune 7")]
    options = replace(OPTIONS, rested=frozenset(IDS[song] for song in suggested))
    model = fit(plays(1, OWN), also=suggested)
    assert discover(model, adventure=1).artists[0] == first
    assert discover(model, adventure=1, options=options).artists[0] != first


def test_bad_questions_are_refused():
    with pytest.raises(ValueError, match="between 0 and 1"):
        Question(Mode.DISCOVER, (1,), NOW, adventure=2)
    with pytest.raises(ValueError, match="several members"):
        Question(Mode.NEXT, (1, 2), NOW)


def test_lookups_for_a_members_songs_carry_ids_and_no_titles():
    first = discover().rounds[0]
    assert {lookup.kind for lookup in first} == {Kind.TOP_SONGS, Kind.RELATED_ARTISTS, Kind.SIMILAR_SONGS}
    assert all(lookup.song is not None and not lookup.title for lookup in first)


def test_blocked_artists_are_neither_looked_up_nor_picked():
    asked = discover(options=replace(OPTIONS, blocked_artists=frozenset({"Folk 0", "Folk 7"})))
    assert not {"Folk 0", "Folk 7"} & set(asked.artists)
    assert "Folk 0" not in {lookup.artist for lookup in asked.rounds[0]}


def test_similar_songs_alone_give_discoveries():
    asked = discover(down=set(Kind) - {Kind.SIMILAR_SONGS})
    assert (len(asked.picks), asked.genres) == (10, {"Folk"})
    assert {asked.name(pick.reason.song)[0] for pick in asked.picks if pick.reason.kind is Why.SIMILAR} <= set(OWN)


def test_a_wide_taste_follows_no_related_artists_who_are_all_strangers(monkeypatch):
    def followed():
        picks = discover(model, adventure=1, down={Kind.SIMILAR_SONGS}).picks
        return {genre_of(pick.reason.artist) for pick in picks if pick.reason.kind is Why.RELATED}

    model = fit(plays(1, ["Folk 0", "Folk 1", "Metal 0"]))
    assert followed() == {"Folk", "Metal"}
    monkeypatch.setattr("recommender.world.related_artists.WIDE_TASTE", 3)
    assert followed() == {"Folk"}


def changed_replies(monkeypatch, kind, change):
    usual = music.reply
    monkeypatch.setattr(music, "reply", lambda one: change(one, usual(one)) if one.kind is kind else usual(one))


def test_a_new_artist_sinks_when_those_related_to_them_are_strangers(monkeypatch):
    first = discover(adventure=1).artists[0]
    rappers = tuple(Artist.named(f"Rap {number}") for number in range(7))
    changed_replies(monkeypatch, Kind.RELATED_ARTISTS, lambda one, usual: rappers if one.artist == first else usual)
    assert set(discover(adventure=1).artists[:3]) == {"Folk 4", "Folk 5", "Folk 6", "Folk 7"} - {first}


def test_a_new_artist_sinks_among_related_artists_whom_the_member_has_passed_over(monkeypatch):
    def related_to_first(others):
        artists = tuple(map(Artist.named, [*OWN, *others]))
        changed_replies(monkeypatch, Kind.RELATED_ARTISTS, lambda one, usual: artists if one.artist == first else usual)
        asked = discover(adventure=1)
        return asked.picks[asked.artists.index(first)].score

    first, *near = discover(adventure=1).artists[:4]
    assert related_to_first(near) < related_to_first(["Rap 0", "Rap 1", "Rap 2"])


@pytest.mark.parametrize(("first", "second"), [("Folk 6", "Folk 7"), ("Folk 7", "Folk 6")])
def test_a_new_artist_rises_when_their_related_artists_are_much_played(monkeypatch, first, second):
    theirs = {first: (Artist.named("Folk 0"),), second: (Artist.named("Folk 1"),)}
    changed_replies(monkeypatch, Kind.RELATED_ARTISTS, lambda one, usual: theirs.get(one.artist, usual))
    artists = discover(fit(plays(1, ["Folk 0"], days=20), plays(1, ["Folk 1"], days=1)), adventure=1).artists
    assert artists.index(first) < artists.index(second)


def test_a_new_artist_sinks_when_famous_related_artists_were_never_played(monkeypatch):
    def score_beside(fans):
        def related(one, usual):
            others = [Artist.named(f"Rap {number}", fans) for number in range(3)] if one.artist == first else []
            return (*(artist._replace(fans=1000) for artist in usual), *others)

        with monkeypatch.context() as patch:
            changed_replies(patch, Kind.RELATED_ARTISTS, related)
            asked = discover(adventure=1)
        return asked.picks[asked.artists.index(first)].score

    first = discover(adventure=1).artists[0]
    assert score_beside(fans=1_000_000) < 0.7 * score_beside(fans=1000)


@pytest.mark.parametrize(("first", "second"), [("Folk 6", "Folk 7"), ("Folk 7", "Folk 6")])
def test_a_song_like_a_rare_one_of_the_members_beats_a_song_like_a_hit(monkeypatch, first, second):
    like = {(first, "Tune 0"): "Folk 0", (second, "Tune 0"): "Folk 1"}

    def similar(one, _):
        own = like.get((one.artist, one.title))
        return tuple(Track.named(own, title) for title in ("Tune 0", "Tune 1")) if own else ()

    changed_replies(monkeypatch, Kind.SIMILAR_SONGS, similar)
    model = fit(plays(1, OWN), popularity={"Folk 0": 0.1, "Folk 1": 0.9})
    artists = discover(model, adventure=1).artists
    assert artists.index(first) < artists.index(second)


def test_a_famous_artist_seldom_played_does_not_lead_a_niche_taste(monkeypatch):
    def popularity(one, tracks):
        return tuple(track._replace(popularity=0.95 if track.artist == "Rap 0" else 0.3) for track in tracks)

    changed_replies(monkeypatch, Kind.TOP_SONGS, popularity)
    model = fit(plays(1, OWN), plays(1, ["Rap 0"], ["Tune 0"], days=1))
    assert "Rap 0" not in discover(model, adventure=0, down={Kind.SIMILAR_SONGS}).artists[:4]


def test_a_hit_related_only_to_an_artist_barely_played_gives_way(monkeypatch):
    def popularity(one, tracks):
        return tuple(track._replace(popularity=0.8 if genre_of(track.artist) == "Rap" else 0.3) for track in tracks)

    changed_replies(monkeypatch, Kind.TOP_SONGS, popularity)
    model = fit(plays(1, OWN, days=90), plays(1, ["Rap 0"], ["Tune 0"], days=1))

    def rappers():
        return sum(genre_of(artist) == "Rap" and artist != "Rap 0" for artist in discover(model, n=16).artists)

    held_back = rappers()
    monkeypatch.setattr("recommender.world.related_artists.MINOR_SHARE", 0)
    assert held_back < rappers()


@pytest.mark.parametrize(("longer_ms", "offered"), [(1000, False), (9000, True)])
def test_a_song_played_under_another_artists_name_is_no_discovery(monkeypatch, longer_ms, offered):
    history = plays(1, OWN)
    length = history["played_ms"][0] + longer_ms
    changed_replies(monkeypatch, Kind.TOP_SONGS, lambda _, top: tuple(one._replace(duration_ms=length) for one in top))
    found = discover(fit(history), adventure=1, down={Kind.SIMILAR_SONGS})
    assert found.titles
    assert ("Tune 0" in found.titles) == offered
    assert "Tune 0" in Asked(fit(history), "like Metal 1").titles


def test_new_artists_come_from_several_of_the_members():
    model = fit(plays(1, ["Folk 0"], days=8), plays(1, ["Metal 0"], days=4))
    assert set(map(genre_of, discover(model, adventure=1, down={Kind.SIMILAR_SONGS}).artists[:2])) == {"Folk", "Metal"}


def test_a_discovery_takes_a_request():
    assert discover(text="workout").genres == {"Metal", "Rap"}
    assert not any(map(is_calm, discover(text="not calm").titles))


def test_likes_and_playlists_are_taste_and_are_not_new():
    liked, listed = ("Metal 2", "Tune 0"), ("Rap 2", "Tune 0")
    model = fit(also=[liked, listed], playlists=worlds.playlists([[IDS[listed]]], member=1))
    options = replace(OPTIONS, liked=frozenset({IDS[liked]}))
    found = discover(model, options=options)
    assert (len(found.picks), found.genres) == (10, {"Metal", "Rap"})
    assert not {liked, listed} & set(found.songs)
    by_own = [pick.reason for pick in found.picks if pick.reason.kind in (Why.LIKED, Why.SAVED)]
    assert {(reason.kind, found.name(reason.song)) for reason in by_own} == {(Why.LIKED, liked), (Why.SAVED, listed)}
    now = Asked(model, options=options, urgent_only=True)
    assert (len(now.picks), now.genres) == (10, {"Metal", "Rap"})
    assert {liked, listed} <= set(now.songs[:3])
    assert [now.picks[now.songs.index(song)].reason.kind for song in (liked, listed)] == [Why.LIKED, Why.SAVED]


def test_a_member_with_no_taste_is_told_so():
    assert discover(members=(9,)).shortfall is Shortfall.NO_TASTE
    assert Asked(fit(), members=()).shortfall is Shortfall.NO_TASTE


def test_offline_discoveries_have_no_strangers():
    assert (discover(down=set(Kind)).picks, discover(down=set(Kind)).shortfall) == ([], Shortfall.FEW_SIMILAR)
    model = fit(plays(1, OWN), plays(2, ["Folk 0", "Folk 5"], ["Tune 2", "Interlude"]), plays(3, ["Rap 0", "Rap 1"]))
    assert set(discover(model, down=set(Kind)).songs) == {("Folk 0", "Tune 2"), ("Folk 5", "Tune 2")}


def test_a_friends_listening_lifts_a_song_of_the_world():
    deep_cut = ("Folk 0", "Tune 5")
    assert deep_cut not in discover(adventure=0).songs
    assert deep_cut in discover(fit(plays(1, OWN), plays(2, ["Folk 0"], ["Tune 0", "Tune 5"])), adventure=0).songs


def test_next_songs_take_their_new_third_from_the_world_without_waiting():
    asked = Asked(fit(plays(1, [*OWN, "Folk 4", "Folk 5"])), n=9)
    assert (asked.genres, sum(pick.new for pick in asked.picks), len(asked.picks)) == ({"Folk"}, 3, 9)
    assert asked.urgent == []


def test_next_songs_without_a_share_keep_the_servers_order():
    picks = Asked(MODEL, n=3, options=Options()).picks
    assert worlds.ids(picks) == worlds.ids(MODEL.next_songs(1, NOW, 3))


def test_filler_that_is_a_habit_stays():
    def titles(start):
        history = plays(1, OWN, ["Interlude", *(f"Tune {number}" for number in range(8))], start=start)
        return Asked(fit(history), n=40, options=Options()).titles

    assert "Interlude" in titles(NOW - timedelta(days=10))
    assert "Interlude" not in titles(worlds.START)


def test_a_fresh_mix_serves_each_member_in_turn():
    asked = Asked(MODEL, mode=Mode.GROUP, members=(1, 2, 3), fresh=True, n=9)
    assert Counter(map(genre_of, asked.artists[:6])) == {"Folk": 2, "Metal": 2, "Rap": 2}
    for pick, artist in zip(asked.picks, asked.artists, strict=True):
        assert pick.new
        assert pick.suits == ({"Folk": 1, "Metal": 2, "Rap": 3}[genre_of(artist)],)


def test_a_mix_takes_a_request_and_keeps_its_opening():
    opening = (IDS["Rap 1", "Tune 1"],)
    asked = Asked(MODEL, "workout", Mode.GROUP, (2, 3), begun=opening)
    assert asked.picks[0].song == opening[0]
    assert (len(set(asked.songs)), asked.genres) == (10, {"Metal", "Rap"})
    assert asked.picks[1].reason.members == (2,)


def test_likes_and_playlists_do_not_show_in_a_mix():
    song = ("Rap 2", "Tune 0")
    model = fit(plays(1, OWN), also=[song], playlists=worlds.playlists([[IDS[song]]], member=1, title="Zither"))
    options = replace(OPTIONS, liked=frozenset({IDS[song]}))
    assert Asked(model, mode=Mode.GROUP, fresh=True, options=options).genres == {"Folk"}
    assert Asked(model, "zither", Mode.GROUP, options=options).picks == []


def test_a_plain_mix_is_the_servers_and_asks_nothing():
    asked = Asked(MODEL, mode=Mode.GROUP, members=(1, 2), n=6)
    assert (asked.picks, asked.rounds) == (MODEL.for_group([1, 2], NOW, 6, OPTIONS), [])


def test_a_member_outside_the_audience_has_no_say_in_a_mix():
    options = replace(OPTIONS, audience=frozenset({1}))
    assert Asked(MODEL, mode=Mode.GROUP, members=(1, 2), fresh=True, options=options).genres == {"Folk"}
