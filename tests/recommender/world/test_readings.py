"""Words that may mean a song, a place, a tag or another word."""

import pytest

from recommender import Artist, Kind, Lookup, Mode, Request, Track
from tests.recommender.world import music
from tests.recommender.world.music import PLAYLISTS, SONGS, TAGGED, Asked, fit, is_calm, plays, reply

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


@pytest.fixture
def famous(monkeypatch):
    """Adds an artist whom a search finds."""

    def add(name, fans=500_000):
        others = music.reply

        def searched(lookup):
            is_theirs = lookup.kind is Kind.ARTIST_SEARCH and lookup.key == name.lower()
            return (Artist.named(name, fans),) if is_theirs else others(lookup)

        monkeypatch.setattr(music, "reply", searched)

    return add


def understood(text):
    return Asked(NOBODY, text).answer.request.describe()


@pytest.mark.parametrize(
    "title", ["I Love The Tide", "No Harbour No Tide", "Like A Falling Leaf", "Ain't No Moonshine", "Sad But Blue"]
)
def test_a_hits_title_may_hold_keywords(title, released):
    released(title)
    asked = Asked(NOBODY, title.lower())
    assert (asked.answer.request.describe(), asked.genres) == (f"like “{title}” by Rap 1", {"Rap"})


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


@pytest.mark.parametrize("text", ["Harbour and Tide", "Harbour, Tide"])
def test_a_list_of_well_known_artists_starts_from_them_all(text, famous):
    famous("Harbour")
    assert Asked(NOBODY, text).answer.request.artists == ()
    famous("Tide")
    assert understood(text) == "like Harbour, Tide"


def test_a_time_of_day_does_not_make_an_occasion_a_name(titled):
    titled("Driving", FOLK, 3)
    assert Asked(NOBODY, "late night drive").genres == {"Folk"}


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


def test_songs_about_something_are_not_by_its_namesake(famous):
    famous("Harbour")
    famous("About Tide")
    assert [understood(text) for text in ("songs about harbour", "About Tide")] == ["“harbour”", "like About Tide"]


@pytest.mark.parametrize("name", ["Nothing But Leaves", "Everything But The Gull"])
def test_songs_by_a_name_with_but_in_it(name, famous):
    famous(name)
    assert understood(f"songs by {name}") == f"by {name}"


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


def test_a_tag_comes_before_a_lesser_artists_songs(famous, monkeypatch):
    famous("Polka", 30)
    monkeypatch.setitem(TAGGED, "polka", "Folk")
    assert Asked(NOBODY, "polka songs").genres == {"Folk"}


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


def test_a_subject_is_not_respelled_as_a_genre(titled):
    titled("America", FOLK)
    asked = Asked(NOBODY, "songs about america")
    assert (asked.answer.request.describe(), asked.genres) == ("“america”", {"Folk"})


def test_an_artist_is_left_out_with_their_band(titled, released):
    released("Yep")
    titled("Harbour", [("Ivo", "Dawn"), ("Ivo & The Gulls", "Noon"), ("Ivory", "Dusk")], 5)
    assert Asked(NOBODY, "harbour but not Ivo").artists == ["Ivory"]


def test_songs_by_a_duo_are_not_those_of_its_members(famous, monkeypatch):
    def searched(lookup):
        is_theirs = lookup.kind is Kind.SONG_SEARCH and lookup.title == "harbour & tide"
        return (Track.named("Harbour & Tide", "Dawn", 0.2),) if is_theirs else reply(lookup)

    monkeypatch.setattr(music, "reply", searched)
    famous("Tide")
    assert understood("songs by Harbour and Tide") == "by Harbour & Tide"


@pytest.mark.parametrize("other", ["Ivoandra", "Rua Ivo"])
def test_an_exclusion_covers_the_names_that_open_with_its_words(other, titled, released):
    released("Yep")
    titled("Harbour", [("Ivo and the Gulls", "Noon"), ("Ivo Marsh", "Dawn"), (other, "Dusk")], 5)
    assert Asked(NOBODY, "harbour but not Ivo").artists == [other]


def test_an_occasion_after_an_artist_is_its_sound(famous, titled):
    famous("Wild Harbour")
    titled("Gym", METAL, 5)
    assert understood("Wild Harbour for the gym") == "energetic · like Wild Harbour"


@pytest.mark.parametrize("performer", ["singer", "vocalist", "artist"])
def test_one_described_performer_is_not_a_name(performer):
    assert not Asked(NOBODY, f"songs by a female {performer}").answer.request.own_songs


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


def test_a_loved_artist_comes_before_playlists_of_that_name(titled, famous):
    titled("Harbour Folk", FOLK, 5)
    famous("Harbour Folk", fans=20_000)
    assert understood("I love harbour folk") == "like Harbour Folk"


def test_a_loved_hit_may_have_a_sound_in_its_title(released):
    released("Slow Harbour")
    assert understood("I love slow harbour") == "like “Slow Harbour” by Rap 1"
