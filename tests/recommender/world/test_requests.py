"""Answers to words and conditions."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import product

import polars as pl
import pytest

from recommender import Artist, Facts, Kind, Mode, Nudge, Request, Shortfall, Why
from tests.recommender import worlds
from tests.recommender.world import music
from tests.recommender.world.music import (
    FOLK_FAN,
    IDS,
    NOBODY,
    OPTIONS,
    PLAYLISTS,
    SONGS,
    Asked,
    fit,
    genre_of,
    is_calm,
    plays,
    reply,
    year_of,
)


def test_words_find_the_songs_of_playlists_with_that_title():
    asked = Asked(NOBODY, "something for a workout", n=20)
    assert len(asked.picks) == 20
    assert asked.genres == {"Metal", "Rap"}
    assert max(Counter(asked.artists).values()) <= 2
    assert asked.shortfall is None
    for pick, song in zip(asked.picks, asked.songs, strict=True):
        assert pick.reason.kind is Why.PLAYLISTS
        assert song in PLAYLISTS[pick.reason.playlist]
        assert pick.reason.count == sum(song in PLAYLISTS[f"Workout {number}"] for number in range(3))


def test_conditions_hold_and_the_list_is_short_rather_than_padded():
    asked = Asked(NOBODY, "calm 90s folk", n=20)
    assert len(asked.picks) == 8
    assert all(
        genre_of(artist) == "Folk" and year_of(artist) == 1995 and is_calm(title) for artist, title in asked.songs
    )
    assert asked.shortfall is Shortfall.CONDITIONS


def test_conditions_also_draw_on_the_members_own_artists():
    asked = Asked(fit(plays(1, ["Rap 5"])), "calm", Mode.DISCOVER)
    assert (len(asked.picks), asked.genres, set(map(is_calm, asked.titles))) == (10, {"Rap"}, {True})
    assert Asked(fit(plays(1, ["Rap 5"])), "calm", Mode.DISCOVER, down={Kind.SOUND}).picks == []


def test_a_quiet_occasion_takes_the_members_own_quiet_songs():
    asked = Asked(FOLK_FAN, "music to fall asleep to", down=set(Kind))
    assert set(asked.songs) == {("Folk 5", "Tune 0"), ("Folk 6", "Tune 0")}


def test_a_condition_that_cannot_be_checked_drops_nothing():
    assert len(Asked(NOBODY, "calm folk", down={Kind.SOUND, Kind.FACTS}).picks) == 10


def test_exclusions_of_a_genre_an_artist_and_a_word():
    asked = Asked(NOBODY, "workout, no rap, no Metal 0 or live", n=30, options=replace(OPTIONS, one_version=False))
    assert set(asked.artists) == {f"Metal {number}" for number in range(1, 8)}
    assert "Tune 0 - Live" not in asked.titles


def test_a_genre_without_playlists_comes_from_its_tag():
    asked = Asked(NOBODY, "rap")
    assert asked.genres == {"Rap"}
    assert {(pick.reason.kind, pick.reason.genre) for pick in asked.picks} == {(Why.GENRE, "hip hop")}


def test_words_that_match_nothing_give_nothing():
    asked = Asked(FOLK_FAN, "zither duets")
    assert (asked.picks, asked.shortfall) == ([], Shortfall.NO_MATCH)


@pytest.mark.parametrize(("text", "understood"), [("💪", "energetic · “workout”"), ("folkkk", "folk")])
def test_words_that_no_title_has_are_spelled_otherwise(text, understood):
    asked = Asked(NOBODY, text)
    assert (asked.answer.request.describe(), len(asked.picks)) == (understood, 10)


def test_words_that_are_only_a_songs_name_start_from_it():
    assert Asked(NOBODY, "tune 3 rap 3", down={Kind.GENRE_SONGS}).answer.request.songs == (("Rap 3", "Tune 3"),)


def test_conditions_before_an_artists_name_hold(monkeypatch):
    def searched(lookup):
        if lookup.kind is Kind.ARTIST_SEARCH and lookup.key == "the tides":
            return (Artist.named("The Tides", 50_000),)
        return reply(lookup)

    def understood(text):
        return Asked(NOBODY, text).answer.request.describe()

    monkeypatch.setattr("tests.recommender.world.music.reply", searched)
    assert understood("calm The Tides") == "calm · like The Tides"
    monkeypatch.setitem(PLAYLISTS, "Tides 0", PLAYLISTS["Workout 0"])
    assert understood("calm The Tides") == "calm · “tides”"
    assert understood("90s rock by The Tides") == "1990s · rock · by The Tides"


@pytest.mark.parametrize("text", ["Rap 1 playlist", "something for Rap 1 please"])
def test_words_that_are_an_artists_name_among_filler_start_from_the_artist(text):
    assert Asked(NOBODY, text).answer.request.describe() == "like Rap 1"


def test_songs_by_an_artist_are_only_theirs_however_many():
    asked = Asked(NOBODY, "songs by Rap 1")
    assert asked.answer.request.describe() == "by Rap 1"
    assert asked.songs == [("Rap 1", f"Tune {number}") for number in range(8)]
    assert Asked(NOBODY, "calm songs by Rap 1").songs == [("Rap 1", f"Tune {number}") for number in (0, 2, 4, 6)]
    assert Asked(NOBODY, "Rap 1 songs").songs == asked.songs
    inspired = Asked(NOBODY, "songs inspired by Rap 1")
    assert inspired.answer.request.describe() == "like Rap 1" and len(set(inspired.artists)) > 1


def test_songs_by_several_artists_or_from_some_years():
    assert set(Asked(NOBODY, "songs by Rap 1 and Folk 2").artists) == {"Rap 1", "Folk 2"}
    assert Asked(NOBODY, "songs by Rap 1 from the 90s").answer.request.describe() == "1990s · by Rap 1"


def test_one_stray_title_does_not_hide_an_artist_among_filler(monkeypatch):
    monkeypatch.setitem(PLAYLISTS, "Harbour 0", [song for song in SONGS if song[0] == "Metal 0"])
    monkeypatch.setattr(music, "ARTISTS", [*music.ARTISTS, "Harbour"])
    asked = Asked(NOBODY, "Harbour playlist", down={Kind.TOP_SONGS, Kind.RELATED_ARTISTS})
    assert asked.answer.request.describe() == "like Harbour"


@pytest.mark.parametrize("mode", list(Mode))
def test_the_servers_listening_adds_no_other_artist_to_songs_by_one(mode):
    model = fit(plays(1, ["Rap 1", "Rap 2"]), plays(2, ["Rap 1", "Rap 2", "Rap 3"], ["Tune 0", "Tune 2"]))
    asked = Asked(model, "songs by Rap 1", mode, (1, 2) if mode is Mode.GROUP else (1,), n=5)
    assert asked.artists == ["Rap 1"] * 5


def test_later_playlists_may_displace_those_of_the_leading_songs(monkeypatch):
    for number in range(6):
        monkeypatch.setitem(PLAYLISTS, f"Harbour {number}", SONGS[:1] if number < 5 else SONGS[:30])
    for title, number in product(("90s", "Metal", "90s Metal"), range(5)):
        monkeypatch.setitem(PLAYLISTS, f"{title} {number}", [song for song in SONGS if song[0] == "Metal 0"])
    asked = Asked(NOBODY, "90s metal from the harbour", down={Kind.FACTS})
    assert asked.genres == {"Folk"}


def test_many_playlists_of_a_genre_do_not_drown_one_with_the_whole_request(monkeypatch):
    for number in range(10):
        monkeypatch.setitem(PLAYLISTS, f"Folk {number}", [song for song in SONGS if song[0] in ("Folk 0", "Folk 1")])
    monkeypatch.setitem(PLAYLISTS, "Harbour Folk 0", [song for song in SONGS if "Folk 4" < song[0] < "Folk 8"])
    asked = Asked(NOBODY, "harbour folk", down={Kind.SIMILAR_SONGS})
    assert set(asked.artists) == {"Folk 5", "Folk 6", "Folk 7"}


def test_a_style_that_no_title_has_comes_from_its_tag():
    asked = Asked(NOBODY, "delta folk", down={Kind.SIMILAR_SONGS})
    assert (set(asked.artists), asked.answer.unknown) == ({"Folk 1", "Folk 2", "Folk 3"}, ())
    assert {(pick.reason.kind, pick.reason.genre) for pick in asked.picks} == {(Why.MATCHES, "delta folk")}


@pytest.mark.parametrize("text", ["polish folk", "folk polski"])
def test_a_countrys_genre_comes_from_its_tag_in_english(text):
    assert set(Asked(NOBODY, text).artists) == {"Folk 4"}


def test_only_an_occasion_takes_in_songs_that_are_like_those_on_its_playlists(monkeypatch):
    for title in ("Harbour 0", "Wedding 0"):
        monkeypatch.setitem(PLAYLISTS, title, [song for song in SONGS if song[0] in ("Folk 0", "Folk 1")])
    assert set(Asked(NOBODY, "harbour").artists) == {"Folk 0", "Folk 1"}
    asked = Asked(NOBODY, "wedding")
    others = [pick.reason for pick, artist in zip(asked.picks, asked.artists, strict=True) if artist > "Folk 1"]
    assert {(reason.kind, reason.playlist, reason.song) for reason in others} == {(Why.INDIRECT, "Wedding 0", None)}


def test_one_title_with_a_word_of_a_phrase_does_not_answer_it(monkeypatch):
    monkeypatch.setitem(PLAYLISTS, "Phone 0", PLAYLISTS["Workout 0"])
    assert (Asked(NOBODY, "banana phone").picks, len(Asked(NOBODY, "phone").picks)) == ([], 10)


def test_a_year_is_looked_for_on_the_playlists_of_its_decade():
    assert set(map(year_of, Asked(NOBODY, "1995").artists)) == {1995}


def test_playlists_that_hint_at_a_mood_are_searched_for(monkeypatch):
    monkeypatch.setitem(PLAYLISTS, "Ballads 0", [song for song in SONGS if song[0] == "Rap 2"])
    assert Asked(NOBODY, "calm").artists == ["Rap 2", "Rap 2"]


def test_a_style_is_found_under_its_other_names(monkeypatch):
    monkeypatch.setitem(PLAYLISTS, "Classic Folk 0", [song for song in SONGS if song[0] in ("Folk 0", "Folk 1")])
    assert set(Asked(NOBODY, "old school folk").artists) == {"Folk 0", "Folk 1"}


def test_calm_allows_more_energy_in_a_loud_genre(monkeypatch):
    def middling(lookup):
        return {"energy": 0.55} if lookup.kind is Kind.SOUND else reply(lookup)

    monkeypatch.setattr("tests.recommender.world.music.reply", middling)
    assert (len(Asked(NOBODY, "calm metal").picks), Asked(NOBODY, "calm folk").picks) == (10, [])


def test_a_song_that_only_just_has_the_mood_counts_for_less(monkeypatch):
    def measured(lookup):
        return {"energy": 0.49 if lookup.artist == first else 0.2} if lookup.kind is Kind.SOUND else reply(lookup)

    first = Asked(NOBODY, "calm folk").artists[0]
    monkeypatch.setattr(music, "reply", measured)
    assert first in Asked(NOBODY, "calm folk", n=16).artists[5:]
    assert first not in Asked(NOBODY, "calm folk", n=5).artists


def test_a_genre_that_is_an_artists_least_voted_counts_for_less(monkeypatch):
    def tagged(lookup):
        genres = ("pop", "rock", "soul", "jazz", "funk", "folk")
        return (
            Facts(1995, genres[:: 1 if lookup.artist == first else -1]) if lookup.kind is Kind.FACTS else reply(lookup)
        )

    first = Asked(NOBODY, "folk").artists[0]
    monkeypatch.setattr("tests.recommender.world.music.reply", tagged)
    artists = Asked(NOBODY, "folk").artists
    assert len(artists) == 10 and first not in artists[:5]


def test_an_occasion_is_not_taken_for_a_lesser_artist_of_that_name(monkeypatch):
    def with_band(lookup):
        return (Artist.named(lookup.title, 50_000),) if lookup.kind is Kind.ARTIST_SEARCH else reply(lookup)

    monkeypatch.setattr("tests.recommender.world.music.reply", with_band)
    assert [Asked(NOBODY, text).answer.request.artists for text in ("sunday morning", "zither")] == [(), ("zither",)]


def test_songs_of_unknown_sound_are_left_out_where_few_of_the_others_have_the_mood(monkeypatch):
    def loud_or_unknown(lookup):
        if lookup.kind is Kind.SOUND:
            return {} if lookup.title == "Tune 0" else {"energy": 0.2 if lookup.artist == "Rap 0" else 0.9}
        return reply(lookup)

    monkeypatch.setattr("tests.recommender.world.music.reply", loud_or_unknown)
    asked = Asked(NOBODY, "calm workout")
    assert (asked.artists, asked.shortfall) == (["Rap 0", "Rap 0"], Shortfall.CONDITIONS)


def test_a_word_that_no_title_has_is_reported():
    assert Asked(NOBODY, "zither workouts").answer.unknown == ("zither",)


def test_a_style_that_nothing_has_is_not_padded_with_its_wider_genre():
    own = worlds.playlists([[IDS["Folk 5", "Tune 0"]]], member=1).with_columns(title=pl.lit("Folk"))
    model = fit(also=[("Folk 5", "Tune 0")], playlists=own)
    asked = Asked(model, "martian folk")
    assert (asked.picks, asked.answer.unknown, asked.shortfall) == ([], ("martian",), Shortfall.NO_MATCH)
    for text in ("folk for my commute", "my commute with folk", "good folk", "dinner folk"):
        assert len(Asked(model, text).picks) == 10


def test_a_style_with_few_songs_gives_a_short_list(monkeypatch):
    monkeypatch.setitem(PLAYLISTS, "Harbour Folk 0", [("Folk 6", "Tune 0"), ("Folk 7", "Tune 0")])
    asked = Asked(NOBODY, "harbour folk", down={Kind.SIMILAR_SONGS})
    assert (set(asked.artists), asked.shortfall) == ({"Folk 6", "Folk 7"}, Shortfall.NO_MATCH)


@pytest.mark.parametrize("text", ["calm loud workout", "calm workout, not calm", "rap workout, no rap"])
def test_a_contradiction_is_not_met_by_songs_of_which_nothing_is_known(text):
    assert Asked(NOBODY, text, down={Kind.SOUND, Kind.FACTS}).picks == []


def test_an_artists_songs_are_spread_out():
    artists = Asked(FOLK_FAN, request=Request.parse("folk").nudged(Nudge.MORE_FAMILIAR)).artists
    assert artists.count(artists[0]) == 2
    assert len(set(artists[:5])) == 5


def test_words_that_name_an_artist_start_with_them():
    asked = Asked(NOBODY, "rap 3")
    assert (asked.answer.request.describe(), len(asked.picks), asked.genres) == ("like Rap 3", 10, {"Rap"})


def test_taste_orders_what_fits():
    for artist in ("Rap 7", "Metal 7"):
        assert artist not in Asked(NOBODY, "workout", n=5).artists
        asked = Asked(fit(plays(1, [artist])), "workout", n=5)
        assert artist in asked.artists
        assert asked.genres == {genre_of(artist)}


def test_a_song_that_the_member_knows_keeps_its_id_and_is_not_new():
    asked = Asked(FOLK_FAN, "folk", n=16)
    own = {pick.song for pick in asked.picks if not pick.new}
    assert own == {IDS[artist, title] for artist in ("Folk 5", "Folk 6") for title in ("Tune 0", "Tune 1")}
    assert {pick.song for pick in asked.picks} - own == asked.answer.tracks.keys()


@pytest.mark.parametrize(("nudge", "calm"), [(Nudge.CALMER, True), (Nudge.LIVELIER, False)])
def test_energy_nudges(nudge, calm):
    asked = Asked(NOBODY, request=Request.parse("folk").nudged(nudge))
    assert set(map(is_calm, asked.titles)) == {calm}


def test_familiarity_nudges():
    def own_artists(nudge):
        return sum(
            artist in ("Folk 5", "Folk 6")
            for artist in Asked(FOLK_FAN, request=Request.parse("folk").nudged(nudge), n=4).artists
        )

    assert (own_artists(Nudge.MORE_FAMILIAR), own_artists(Nudge.LESS_FAMILIAR)) == (4, 0)


def test_filler_and_holiday_songs_only_when_asked_for_or_in_season():
    everything = {"n": 100, "options": replace(OPTIONS, artist_cap=None)}
    assert not {"Interlude", "Christmas Tune"} & Asked(NOBODY, "folk", **everything).titles
    assert "Interlude" in Asked(NOBODY, "folk intro", **everything).titles
    assert "Christmas Tune" in Asked(NOBODY, "christmas", **everything).titles
    assert "Christmas Tune" in Asked(NOBODY, "folk", at=datetime(2024, 12, 10, tzinfo=UTC), **everything).titles


def test_holiday_songs_can_be_refused_in_season():
    everything = {"n": 100, "options": replace(OPTIONS, artist_cap=None), "at": datetime(2024, 12, 10, tzinfo=UTC)}
    assert "Christmas Tune" not in Asked(NOBODY, "folk, no xmas", **everything).titles


def test_blocked_and_rested_songs_stay_out():
    rested = frozenset({IDS["Folk 5", "Tune 0"]})
    options = replace(OPTIONS, artist_cap=None, rested=rested, blocked_artists=frozenset({"folk 0"}))
    asked = Asked(FOLK_FAN, "folk", n=100, options=options)
    assert "Folk 0" not in asked.artists
    assert not {("Folk 5", "Tune 0"), ("Folk 5", "Tune 0 - Live")} & set(asked.songs)
    assert ("Folk 5", "Tune 1") in asked.songs


def test_offline_a_request_is_answered_from_songs_known_to_fit():
    model = fit(plays(1, ["Folk 5", "Metal 1"]), plays(2, ["Folk 2", "Rap 1"]), described=True)
    assert Asked(model, "calm folk", down=set(Kind)).songs == [("Folk 5", "Tune 0"), ("Folk 2", "Tune 0")]
    assert Asked(model, "calm folk", Mode.DISCOVER, down=set(Kind)).songs == [("Folk 2", "Tune 0")]
    alone = replace(OPTIONS, audience=frozenset({1}))
    assert Asked(model, "calm folk", down=set(Kind), options=alone).songs == [("Folk 5", "Tune 0")]


def test_words_find_a_members_own_playlist_and_nobody_elses():
    song = ("Rap 1", "Tune 3")
    model = fit(also=[song], playlists=worlds.playlists([[IDS[song]]], member=1, title="Zither duets"))
    asked = Asked(model, "zither duets")
    assert (asked.songs, asked.picks[0].reason.playlist) == ([song], "Zither duets")
    assert Asked(model, "zither duets", members=(2,)).songs == []


def test_a_song_known_only_outside_the_audience_is_offered_as_the_worlds():
    options = replace(OPTIONS, audience=frozenset({2}))
    asked = Asked(FOLK_FAN, "folk", members=(2,), options=options)
    assert asked.picks == Asked(NOBODY, "folk", members=(2,), options=options).picks
