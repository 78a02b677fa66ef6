"""Words that may mean a song, a place, a tag or another word."""

import pytest

from recommender import Artist, Kind, Track
from tests.recommender.world import music
from tests.recommender.world.music import PLAYLISTS, SONGS, TAGGED, Asked, fit, reply

NOBODY = fit()
FOLK = [song for song in SONGS if song[0].startswith("Folk")]
METAL = [song for song in SONGS if song[0].startswith("Metal")]


@pytest.fixture
def titled(monkeypatch):
    """Adds playlists with a title."""

    def add(title, songs, count=1):
        for number in range(count):
            monkeypatch.setitem(PLAYLISTS, f"{title} {number}", songs)

    return add


@pytest.fixture
def released(monkeypatch):
    """Adds a song by Rap 1 that a search for its title alone finds, after a little-known cover."""

    def add(title, popularity=0.9):
        def searched(lookup):
            if lookup.kind is Kind.SONG_SEARCH and lookup.key in (title.lower(), f"{title.lower()} rap 1"):
                return Track.named("Metal 1", title, 0.1), Track.named("Rap 1", f"{title} (Remastered)", popularity)
            if lookup.kind is Kind.PLAYLIST_SONGS:
                return tuple(Track.named(*song, 0.5) for song in PLAYLISTS[lookup.key])
            return reply(lookup)

        monkeypatch.setattr(music, "reply", searched)

    return add


@pytest.mark.parametrize("text", ["Stay By Me", "Violet Rain", "Dancing In The Dark", "Violet Rain by Rap 1"])
def test_a_hits_title_starts_from_the_song(text, titled, released):
    title = text.removesuffix(" by Rap 1")
    released(title)
    for other in ("Stay Up", "Rain", "Dancing"):
        titled(other, FOLK, 5)
    titled(title, [("Rap 1", title), *METAL], 5)
    asked = Asked(NOBODY, text)
    assert (asked.answer.request.describe(), asked.genres) == (f"like “{title}” by Rap 1", {"Rap"})


def test_a_hit_does_not_take_over_words_whose_playlists_lack_it(titled, released):
    released("Night Shift")
    titled("Night Shift", FOLK, 3)
    assert Asked(NOBODY, "night shift").genres == {"Folk"}


@pytest.mark.parametrize(("popularity", "genres"), [(0.9, {"Rap"}), (0.4, set())])
def test_one_word_starts_from_a_song_only_if_it_is_a_hit(popularity, genres, released):
    released("Yep", popularity)
    assert Asked(NOBODY, "yep").genres == genres


@pytest.mark.parametrize(
    ("text", "title", "count"),
    [("stand by me", "Stand Up", 1), ("violet rain", "Rain", 5), ("sweet home harbour", "Home", 5)],
)
def test_a_stray_word_of_a_name_is_no_answer(text, title, count, titled):
    titled(title, FOLK, count)
    assert (Asked(NOBODY, text).picks, Asked(NOBODY, f"{title} songs").genres) == ([], {"Folk"})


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
