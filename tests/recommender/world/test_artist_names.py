"""Words that may name an artist, or ask for their own songs."""

import pytest

from recommender import Artist, Kind, Mode, Track
from tests.recommender.world import music
from tests.recommender.world.music import (
    FOLK,
    METAL,
    NOBODY,
    Asked,
    fit,
    plays,
    reply,
    understood,
)


@pytest.mark.parametrize(
    "text", ["Harbour songs", "play some Harbour please", "best of Harbour", "Harbour's hits", "nothing but Harbour"]
)
def test_words_around_a_famous_artist_ask_for_their_own_songs(text, famous, titled):
    famous("Harbour")
    titled("Harbour", FOLK, 5)
    assert understood(text) == "by Harbour"


@pytest.mark.parametrize(
    ("text", "name", "meaning"),
    [
        ("Harbour sad songs", "Harbour", "sad · by Harbour"),
        ("Harbour's best 90s songs", "Harbour", "1990s · by Harbour"),
        ("Harbour's playlist", "Harbour", "“harbour's”"),
        ("some Harbour vibes", "Harbour", "like Harbour"),
        ("Harbour but happier", "Harbour", "happy · like Harbour"),
        ("Best Harbour songs", "Best Harbour", "by Best Harbour"),
        ("Best Harbour songs", "Harbour", "by Harbour"),
        ("Soft Harbour songs", "Soft Harbour", "by Soft Harbour"),
        ("Harbour Punk songs", "Harbour Punk", "by Harbour Punk"),
        ("harbour folk songs", "Harbour", "folk · “harbour”"),
    ],
)
def test_an_artist_is_found_among_conditions_but_not_before_a_genre(text, name, meaning, famous):
    famous(name)
    assert understood(text) == meaning


@pytest.mark.parametrize("text", ["Harbour and Tide", "Harbour, Tide"])
def test_a_list_of_well_known_artists_starts_from_them_all(text, famous):
    famous("Harbour")
    assert Asked(NOBODY, text).answer.request.artists == ()
    famous("Tide")
    assert understood(text) == "like Harbour, Tide"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("songs by Wild Harbour", "by Wild Harbour"),
        ("anything by wild harbour please!", "by Wild Harbour"),
        ("best sad songs by Wild Harbour from the 90s", "sad · 1990s · by Wild Harbour"),
        ("songs by Wild Harbour and Rap 1", "by Wild Harbour, Rap 1"),
        ("songs by Wild Harbour for studying", "calm · by Wild Harbour"),
        ("film music by Wild Harbour", "soundtrack · by Wild Harbour"),
        ("Wild Harbour songs", "by Wild Harbour"),
        ("Wild Harbour vibes", "like Wild Harbour"),
        ("songs for wild harbour", "“wild harbour”"),
    ],
)
def test_a_little_known_artist_comes_before_playlists_that_share_a_word(text, meaning, famous, titled):
    famous("Wild Harbour", 30)
    titled("Harbour", FOLK, 5)
    assert understood(text) == meaning


@pytest.mark.parametrize("name", ["Harbour", "Japan", "Summer"])
def test_songs_by_a_name_are_never_a_theme_a_place_or_an_occasion(name, famous, titled):
    famous(name, 30)
    titled(name, FOLK, 5)
    assert understood(f"songs by {name}") == f"by {name}"


@pytest.mark.parametrize("mode", list(Mode))
def test_songs_by_an_unknown_artist_are_no_songs(mode, titled):
    titled("Calm Harbour", FOLK, 5)
    model = fit(plays(1, ["Folk 1"]), plays(2, ["Folk 2"]), described=True)
    asked = Asked(model, "calm songs by Harbour", mode, (1, 2) if mode is Mode.GROUP else (1,))
    assert (asked.picks, asked.answer.unknown, asked.answer.request.describe()) == ([], ("harbour",), "by harbour")


@pytest.mark.parametrize(("fans", "artists"), [(50_000, ("Harbour",)), (30, ())])
def test_songs_by_a_misspelled_name_need_a_well_known_artist(fans, artists, monkeypatch):
    def searched(lookup):
        is_near = lookup.kind is Kind.ARTIST_SEARCH and lookup.key == "harbor"
        return (Artist.named("Harbour", fans),) if is_near else reply(lookup)

    monkeypatch.setattr(music, "reply", searched)
    assert Asked(NOBODY, "songs by Harbor").answer.request.artists == artists


def test_songs_by_an_artist_come_from_the_server_while_the_services_are_down():
    assert set(Asked(fit(plays(1, ["Rap 1", "Rap 2"])), "songs by Rap 1", down=set(Kind)).artists) == {"Rap 1"}


@pytest.mark.parametrize(("text", "title"), [("songs by women", "Women"), ("music by harbour bands", "Harbour Bands")])
def test_songs_by_a_kind_of_artist_come_from_playlists(text, title, famous, titled):
    famous(title, 30)
    titled(title, FOLK, 5)
    assert Asked(NOBODY, text).genres == {"Folk"}


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Harbour, Tide, no ballads", "like Harbour, Tide · not slow"),
        ("Harbour, Tide, 90s", "1990s · like Harbour, Tide"),
        ("songs by Harbour, Tide, no rap", "by Harbour, Tide · no hip hop"),
    ],
)
def test_commas_set_artists_apart_beside_conditions(text, meaning, famous):
    famous("Harbour")
    famous("Tide")
    assert understood(text) == meaning


def test_songs_by_a_duo_are_not_those_of_its_members(famous, monkeypatch):
    def searched(lookup):
        is_theirs = lookup.kind is Kind.SONG_SEARCH and lookup.title == "harbour & tide"
        return (Track.named("Harbour & Tide", "Dawn", 0.2),) if is_theirs else reply(lookup)

    monkeypatch.setattr(music, "reply", searched)
    famous("Tide")
    assert understood("songs by Harbour and Tide") == "by Harbour & Tide"


def test_an_occasion_after_an_artist_is_its_sound(famous, titled):
    famous("Wild Harbour")
    titled("Gym", METAL, 5)
    assert understood("Wild Harbour for the gym") == "energetic · like Wild Harbour"


@pytest.mark.parametrize("performer", ["singer", "vocalist", "artist"])
def test_one_described_performer_is_not_a_name(performer):
    assert not Asked(NOBODY, f"songs by a female {performer}").answer.request.own_songs


def test_a_loved_artist_comes_before_playlists_of_that_name(titled, famous):
    titled("Harbour Folk", FOLK, 5)
    famous("Harbour Folk", fans=20_000)
    assert understood("I love harbour folk") == "like Harbour Folk"


@pytest.mark.parametrize(
    ("text", "short", "meaning"),
    [
        ("the Tides", "the tides", "like The Rolling Tides"),
        ("like the Tides", "the tides", "like The Rolling Tides"),
        ("like Rolling", "rolling", "like The Rolling Tides"),
        ("songs by the Tides", "the tides", "by The Rolling Tides"),
        ("play some Tides", "tides", "by The Rolling Tides"),
    ],
)
def test_a_famous_artists_short_name_comes_before_a_little_known_namesake(text, short, meaning, famous):
    famous(short, 30)
    famous("The Rolling Tides", found_by=short)
    assert understood(text) == meaning


def test_a_short_name_gives_way_to_a_well_known_namesake_and_to_playlists(famous, titled):
    famous("Tide", 20_000)
    for short in ("Tide", "Harbour"):
        famous("Harbour Tide", found_by=short)
    titled("Harbour", FOLK, 5)
    assert [understood(text) for text in ("like Tide", "harbour")] == ["like Tide", "“harbour”"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("weird stuff like Ivo", "like Ivo"),
        ("chill harbour beats like Ivo and Rua", "calm · like Ivo, Rua"),
        ("harbour folk like Ivo and the Gulls", "folk · like Ivo and the Gulls"),
        ("swim like a gull", "“swim like a gull”"),
    ],
)
def test_well_known_artists_after_like_are_found_behind_unknown_words(text, meaning, famous):
    for name in ("Ivo", "Rua", "Ivo and the Gulls"):
        famous(name)
    assert understood(text) == meaning


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("chill Ivo", "calm · like Ivo"),
        ("Ivo but more chill", "calm · like Ivo"),
        ("Ivo party songs", "upbeat · by Ivo"),
        ("dance Gull", "“dance gull”"),
        ("a mix of Ivo and Rua", "like Ivo, Rua"),
        ("Ivo and Rua type music", "like Ivo, Rua"),
    ],
)
def test_well_known_artists_are_found_beside_an_occasion_or_in_a_mix(text, meaning, famous):
    for name, fans in [("Ivo", 500_000), ("Rua", 500_000), ("Gull", 40)]:
        famous(name, fans)
    assert understood(text) == meaning


def test_what_names_no_artist_after_like_may_name_playlists(titled):
    assert Asked(NOBODY, "like the Harbour soundtrack").answer.unknown == ("the Harbour soundtrack",)
    titled("Harbour soundtrack", FOLK)
    asked = Asked(NOBODY, "like the Harbour soundtrack", down={Kind.FACTS})
    assert (asked.genres, asked.answer.unknown) == ({"Folk"}, ())
