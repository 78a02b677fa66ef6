"""Words such as "no" and "but", which may rule something out or be part of a name."""

import pytest

from recommender import Kind, Lookup, Request
from tests.recommender.world.music import (
    NOBODY,
    Asked,
    understood,
)


@pytest.mark.parametrize("name", ["No Drought", "Nothing But Leaves", "Everything But The Gull"])
def test_a_well_known_artists_name_may_hold_keywords(name, famous):
    famous(name)
    assert understood(name.lower()) == f"like {name}"


def test_keywords_keep_their_meaning_beside_a_genre_a_well_known_artist_or_a_lesser_name(released, famous):
    for title, popularity, meaning in [
        ("No Rap", 0.9, "no hip hop"),
        ("Nothing But Jazz", 0.9, "jazz"),
        ("Like Folk 2", 0.9, "like Folk 2"),
        ("No Harbour", 0.4, "nothing named “Harbour”"),
    ]:
        released(title, popularity)
        famous(title, 100)
        assert understood(title) == meaning


@pytest.mark.parametrize("text", ["like Harbour", "no Harbour", "harbour, no tide"])
def test_a_whole_name_is_searched_for_in_the_first_round(text):
    assert Lookup.of_text(Kind.SONG_SEARCH, text) in Asked(NOBODY, text).rounds[0]


def test_a_long_name_with_keywords_needs_fewer_fans(famous):
    for name, fans, meaning in [
        ("Everything But The Gull", 5_000, "like Everything But The Gull"),
        ("Everything But Harbour", 100, "nothing named “Harbour”"),
        ("No Harbour", 5_000, "nothing named “Harbour”"),
    ]:
        famous(name, fans)
        assert understood(name) == meaning


def test_an_exclusion_beside_a_seed_is_not_taken_for_a_hit(released):
    released("No Harbour")
    request = Request.parse("no Harbour").with_seeds(artists=["Folk 1"])
    assert Asked(NOBODY, request=request).answer.request.describe() == "like Folk 1 · nothing named “Harbour”"


def test_a_list_of_artists_keeps_an_exclusion_and_shares_its_round_with_the_other_readings(famous):
    famous("Harbour")
    famous("Tide")
    assert understood("Harbour and Tide, no ballads") == "like Harbour, Tide · not slow"
    rounds = Asked(NOBODY, "some Gull and Tern").rounds
    assert sum(any(one.kind is Kind.ARTIST_SEARCH for one in lookups) for lookups in rounds) == 2


@pytest.mark.parametrize("name", ["Nothing But Leaves", "Everything But The Gull"])
def test_songs_by_a_name_with_but_in_it(name, famous):
    famous(name)
    assert understood(f"songs by {name}") == f"by {name}"


@pytest.mark.parametrize(
    ("text", "name", "fans", "meaning"),
    [
        ("no drought songs", "No Drought", 50_000, "by No Drought"),
        ("best of No Drought", "No Drought", 50_000, "by No Drought"),
        ("Nothing But Leaves vibes", "Nothing But Leaves", 5_000, "like Nothing But Leaves"),
        ("songs by Harbour No More", "Harbour No More", 30, "by Harbour No More"),
        ("no drought songs", "No Drought", 30, "nothing named “drought”"),
        ("no Drought songs", "Drought", 500_000, "nothing named “Drought”"),
    ],
)
def test_a_name_with_keywords_is_found_among_other_words(text, name, fans, meaning, famous):
    famous(name, fans)
    assert understood(text) == meaning


def test_an_artist_is_left_out_with_their_band(titled, released):
    released("Yep")
    titled("Harbour", [("Ivo", "Dawn"), ("Ivo & The Gulls", "Noon"), ("Ivory", "Dusk")], 5)
    assert Asked(NOBODY, "harbour but not Ivo").artists == ["Ivory"]


@pytest.mark.parametrize("other", ["Ivoandra", "Rua Ivo"])
def test_an_exclusion_covers_the_names_that_open_with_its_words(other, titled, released):
    released("Yep")
    titled("Harbour", [("Ivo and the Gulls", "Noon"), ("Ivo Marsh", "Dawn"), (other, "Dusk")], 5)
    assert Asked(NOBODY, "harbour but not Ivo").artists == [other]


@pytest.mark.parametrize(("fans", "kept"), [(900_000, {"Ivo Marsh", "Rua"}), (20_000, {"Rua"})])
def test_one_word_that_is_the_best_known_artists_whole_name_leaves_out_no_other(fans, kept, titled, released, famous):
    released("Yep")
    famous("Ivo", fans)
    famous("Ivo Marsh", found_by="Ivo")
    titled("Harbour", [("Ivo", "Dawn"), ("Ivo & The Gulls", "Noon"), ("Ivo Marsh", "Dusk"), ("Rua", "Night")], 5)
    assert set(Asked(NOBODY, "harbour, no Ivo").artists) == kept


def test_a_famous_artist_is_left_out_by_their_short_name(titled, released, famous):
    released("Yep")
    famous("The Rolling Tides", found_by="Tides")
    titled("Harbour", [("The Rolling Tides", "Dawn"), ("Rua", "Night")], 5)
    assert Asked(NOBODY, "harbour, no Tides").artists == ["Rua"]


def test_an_artist_that_one_is_sick_of_only_leads_to_others():
    asked = Asked(NOBODY, "I love Folk 1 but I'm sick of her")
    assert asked.genres == {"Folk"}
    assert "Folk 1" not in asked.artists


def test_an_unwanted_name_takes_no_round_of_its_own():
    assert len(Asked(NOBODY, "folk, no Ivo").rounds) == len(Asked(NOBODY, "folk").rounds)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("less rap more folk", "folk · no hip hop"),
        ("folk, no more Ivo", "folk · nothing named “Ivo”"),
        ("folk, none of that rap", "folk · no hip hop"),
        ("hey I'm sick of rap, play folk", "folk · no hip hop"),
        ("ok so I love Folk 1", "like Folk 1"),
        ("can someone play folk", "folk"),
    ],
)
def test_likes_and_dislikes_are_read_in_chatty_sentences(text, meaning):
    assert understood(text) == meaning
