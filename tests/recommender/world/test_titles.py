"""Words that may be a song's title."""

import pytest

from recommender import Kind, Track
from tests.recommender.world import music
from tests.recommender.world.music import (
    FOLK,
    METAL,
    NOBODY,
    Asked,
    reply,
    understood,
)


@pytest.mark.parametrize("text", ["Stay By Me", "Violet Rain", "Dancing In The Dark", "Violet Rain by Rap 1"])
def test_a_hits_title_starts_from_the_song(text, titled, released):
    title = text.removesuffix(" by Rap 1")
    released(title)
    for other in ("Stay Up", "Rain", "Dancing"):
        titled(other, FOLK, 5)
    titled(title, [("Rap 1", title), *METAL], 5)
    asked = Asked(NOBODY, text)
    assert (asked.answer.request.describe(), asked.genres) == (f"like “{title}” by Rap 1", {"Rap"})


@pytest.mark.parametrize(
    "title",
    [
        "I Love The Tide",
        "No Harbour No Tide",
        "Like A Falling Leaf",
        "Ain't No Moonshine",
        "Sad But Blue",
        "We Will Rock Them",
        "Tired Of The Tide",
    ],
)
def test_a_hits_title_may_hold_keywords(title, released):
    released(title)
    asked = Asked(NOBODY, title.lower())
    assert (asked.answer.request.describe(), asked.genres) == (f"like “{title}” by Rap 1", {"Rap"})


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("No Harbour by Rap 1", "like “No Harbour” by Rap 1"),
        ("no No Harbour by Rap 1", "nothing named “Harbour by Rap 1”"),
    ],
)
def test_a_title_with_its_artist_need_not_be_a_hit_but_must_be_all_of_the_text(text, meaning, monkeypatch):
    def searched(lookup):
        return (Track.named("Rap 1", "No Harbour", 0.4),) if lookup.kind is Kind.SONG_SEARCH else reply(lookup)

    monkeypatch.setattr(music, "reply", searched)
    assert understood(text) == meaning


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


def test_a_loved_hit_may_have_a_sound_in_its_title(released):
    released("Slow Harbour")
    assert understood("I love slow harbour") == "like “Slow Harbour” by Rap 1"
