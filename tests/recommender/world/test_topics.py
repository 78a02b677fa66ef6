"""Words that may be a style, a place, an occasion or a subject."""

import pytest

from recommender import Artist, Kind
from tests.recommender.world import music
from tests.recommender.world.music import (
    FOLK,
    METAL,
    NOBODY,
    TAGGED,
    Asked,
    is_calm,
    reply,
    understood,
)


def test_a_time_of_day_does_not_make_an_occasion_a_name(titled):
    titled("Driving", FOLK, 3)
    assert Asked(NOBODY, "late night drive").genres == {"Folk"}


def test_a_title_that_shares_only_the_time_of_day_is_left_out(titled):
    titled("Night Metal", METAL, 3)
    assert Asked(NOBODY, "night").genres == {"Metal"}
    titled("Driving", FOLK, 3)
    titled("Love", FOLK, 5)
    for text in ("night drive", "romantic songs for the night"):
        asked = Asked(NOBODY, text, n=30)
        assert (asked.genres, asked.answer.unknown) == ({"Folk"}, ())


def test_an_activity_speaks_for_its_songs_and_not_for_all_of_their_artists(titled):
    titled("Folk", FOLK, 5)
    titled("Wedding", [(f"Folk {number}", "Tune 7") for number in range(8)], 5)
    assert Asked(NOBODY, "wedding folk", n=8, down={Kind.SIMILAR_SONGS}).titles == {"Tune 7"}


def test_an_occasions_sound_stands_in_where_few_titles_have_it_with_the_genre(titled):
    asked = Asked(NOBODY, "chill folk")
    assert (asked.answer.request.describe(), asked.answer.unknown) == ("calm · folk · “chill”", ())
    assert set(map(is_calm, asked.titles)) == {True}
    assert understood("heartbreak folk") == "sad · folk · “breakup”"
    assert understood("heartbreak folk, not sad") == "folk · “breakup” · not sad"
    assert understood("chill black metal") == "black metal · “chill”"
    titled("Chill Folk", FOLK, 3)
    assert understood("chill folk") == "folk · “chill”"


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("harbour folk", "harbour"),
        ("harbour folk", "harbour music"),
        ("harbour", "harbour music"),
        ("harbour openings", "harbour"),
    ],
)
def test_a_style_that_nothing_has_in_full_comes_from_its_bare_tag(text, tag, monkeypatch):
    monkeypatch.setitem(TAGGED, tag, "Folk 4")
    asked = Asked(NOBODY, text)
    assert (set(asked.artists), asked.answer.unknown) == ({"Folk 4"}, ())


@pytest.mark.parametrize("text", ["harbour folk", "play some harbour folk please", "nothing but harbour folk"])
def test_filler_around_a_style_is_no_part_of_its_tag(text, monkeypatch):
    monkeypatch.setitem(TAGGED, "harbour folk", "Folk 4")
    asked = Asked(NOBODY, text)
    assert (set(asked.artists), asked.answer.unknown) == ({"Folk 4"}, ())


def test_a_bare_tag_answers_neither_another_genre_nor_a_phrase(monkeypatch):
    monkeypatch.setitem(TAGGED, "harbour", "Metal")
    assert Asked(NOBODY, "harbour folk").picks == Asked(NOBODY, "harbour lights").picks == []


def test_a_theme_or_an_occasion_is_not_taken_for_an_artists_own_songs(famous, titled):
    famous("Harbour", 50_000)
    famous("Love")
    titled("Harbour", FOLK, 5)
    assert [understood(text) for text in ("harbour songs", "love songs")] == ["“harbour”", "“love”"]


def test_an_activity_is_searched_for_without_the_words_beside_it(monkeypatch):
    def with_every_word(lookup):
        return () if lookup.kind is Kind.PLAYLIST_SEARCH and " " in lookup.key else reply(lookup)

    monkeypatch.setattr(music, "reply", with_every_word)
    assert Asked(NOBODY, "zither workout").genres == {"Metal", "Rap"}


@pytest.mark.parametrize("text", ["musica italiana", "music from italy", "🇮🇹"])
def test_a_places_music_comes_from_its_tags_and_not_a_holiday_playlist(text, titled, monkeypatch):
    monkeypatch.setitem(TAGGED, "italian pop", "Folk")
    titled("Italian", METAL)
    asked = Asked(NOBODY, text, n=30)
    assert (asked.genres, {pick.reason.genre for pick in asked.picks}) == ({"Folk"}, {"italian"})


def test_a_tag_comes_before_a_lesser_artist_of_that_name(monkeypatch):
    def with_band(lookup):
        return (Artist.named(lookup.title, 100),) if lookup.kind is Kind.ARTIST_SEARCH else reply(lookup)

    monkeypatch.setattr(music, "reply", with_band)
    assert Asked(NOBODY, "polka").answer.request.artists == ("polka",)
    monkeypatch.setitem(TAGGED, "polka", "Folk")
    assert Asked(NOBODY, "polka").genres == {"Folk"}


def test_a_narrow_genre_answers_for_a_scene_that_nothing_is_named_after():
    asked = Asked(NOBODY, "bergen black metal")
    assert (asked.genres, asked.answer.unknown) == ({"Metal"}, ("bergen",))


def test_many_playlists_with_the_usual_word_beat_one_with_the_word_as_typed(titled):
    titled("Beachy", METAL)
    assert Asked(NOBODY, "beachy").genres == {"Metal"}
    titled("Beach", FOLK, 5)
    assert Asked(NOBODY, "beachy").genres == {"Folk"}


def test_a_place_narrows_a_decade(monkeypatch):
    monkeypatch.setitem(TAGGED, "italian pop", "Metal")
    assert set(Asked(NOBODY, "90s italian").artists) == {f"Metal {number}" for number in range(4)}


def test_a_style_beside_a_decade_comes_from_its_tag(monkeypatch):
    monkeypatch.setitem(TAGGED, "boy band", "Rap")
    assert set(Asked(NOBODY, "90s boy bands").artists) == {f"Rap {number}" for number in range(4)}


def test_songs_about_something_are_not_by_its_namesake(famous):
    famous("Harbour")
    famous("About Tide")
    assert [understood(text) for text in ("songs about harbour", "About Tide")] == ["“harbour”", "like About Tide"]


def test_a_tag_comes_before_a_lesser_artists_songs(famous, monkeypatch):
    famous("Polka", 30)
    monkeypatch.setitem(TAGGED, "polka", "Folk")
    assert Asked(NOBODY, "polka songs").genres == {"Folk"}


def test_a_subject_is_not_respelled_as_a_genre(titled):
    titled("America", FOLK)
    asked = Asked(NOBODY, "songs about america")
    assert (asked.answer.request.describe(), asked.genres) == ("“america”", {"Folk"})


@pytest.mark.parametrize("opening", ["I love", "I like", "I'm into", "for fans of"])
@pytest.mark.parametrize("text", ["harbour folk", "harbour nights", "harbour music, no rap", "songs by Rap 1"])
def test_what_is_loved_need_not_be_a_name(opening, text, titled):
    titled("Harbour Nights Folk", FOLK, 5)
    asked = Asked(NOBODY, f"{opening} {text}")
    assert asked.artists
    assert asked.answer.request == Asked(NOBODY, text).answer.request


def test_a_loved_style_comes_before_a_little_known_namesake(titled, famous):
    titled("Harbour Folk", FOLK, 5)
    famous("Harbour Folk", fans=20)
    assert understood("I love harbour folk") == understood("harbour folk")


@pytest.mark.parametrize(("fans", "meaning"), [(30, "“harbour”"), (50_000, "by The Harbour")])
def test_songs_by_a_place_are_not_by_a_little_known_band(fans, meaning, famous, titled):
    famous("The Harbour", fans)
    assert understood("songs by the harbour") == "by The Harbour"
    titled("Harbour", FOLK, 3)
    assert understood("songs by the harbour") == meaning


@pytest.mark.parametrize(("artist", "meaning"), [("Rua", "“ferry”"), ("Ferry", "by Ferry")])
def test_playlists_of_that_name_tell_a_theme_from_a_famous_band(artist, meaning, famous, titled, released):
    released("Yep")
    famous("Ferry")
    titled("Ferry Songs", [(artist, "Dawn"), (artist, "Dusk"), *FOLK[:2]], 3)
    assert understood("ferry songs") == meaning


def test_a_mood_answers_for_words_that_nothing_is_named_after(titled):
    titled("Ballads", FOLK, 3)
    asked = Asked(NOBODY, "calm songs for my commute")
    assert (asked.genres, asked.answer.unknown) == ({"Folk"}, ("commute",))
    assert Asked(NOBODY, "calm harbour").picks == []


def test_a_title_that_is_mostly_about_something_else_has_little_say(titled):
    titled("Wedding", FOLK, 3)
    titled("Summer Harbour Metal Festival", METAL)
    assert Asked(NOBODY, "summer wedding", n=8, down={Kind.SIMILAR_SONGS}).genres == {"Folk"}


def test_a_title_with_the_word_in_another_sense_does_not_displace_the_genre(titled):
    titled("Tear Drop", METAL)
    assert Asked(NOBODY, "folk drops").genres == {"Folk"}


def test_one_title_with_a_style_and_an_occasion_does_not_displace_those_with_the_style(titled):
    titled("Harbour Party", [song for song in METAL if song[0] < "Metal 4"])
    titled("Harbour", FOLK, 3)
    assert Asked(NOBODY, "harbour party", n=12).genres == {"Metal", "Folk"}
