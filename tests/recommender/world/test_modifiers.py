"""Words that adjust a request, and what they do to the picks."""

import pytest

from recommender import Kind, Mode, Request, Shortfall, Track
from tests.recommender.world import music
from tests.recommender.world.music import NOBODY, TITLES, Asked, fit, is_calm, plays, understood, year_of


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("underrated folk", "folk · much less familiar"),
        ("Lesser-known 90s folk", "1990s · folk · much less familiar"),
        ("folk but nothing too mainstream", "folk · much less familiar"),
        ("folk that I haven’t heard before", "folk · much less familiar"),
        ("folk, no hits", "folk · much less familiar"),
        ("something new", "much less familiar"),
        ("something new and upbeat", "upbeat · much less familiar"),
        ("well known folk", "folk · more familiar"),
        ("Ivo deep cuts", "by Ivo · much less familiar"),
        ("deep cuts by Folk 1", "by Folk 1 · much less familiar"),
        ("hidden gems like Folk 1", "like Folk 1 · much less familiar"),
        ("like Folk 1 but newer", "like Folk 1 · newer"),
        ("older stuff like Folk 1, no rap", "like Folk 1 · no hip hop · older"),
        ("surprise me", "much less familiar"),
        ("my favourite folk songs", "folk · much more familiar"),
        ("clean rap", "hip hop · nothing explicit"),
        ("rap with no swear words", "hip hop · nothing explicit"),
        ("family-friendly 90s rap, no explicit lyrics", "1990s · hip hop · nothing explicit"),
        ("I'd like clean rap", "hip hop · nothing explicit"),
        ("rap without any swearing", "hip hop · nothing explicit"),
        ("rap that isn't explicit", "hip hop · nothing explicit"),
        ("rap, no country or swearing", "hip hop · no country · nothing explicit"),
        ("like Ivo no cuss words", "like Ivo · nothing explicit"),
        ("folk, nothing too obscure", "folk · more familiar"),
        ("folk, no deep cuts", "folk · more familiar"),
        ("something different from my usual", "much less familiar"),
        ("anything but my favourites", "much less familiar"),
        ("idk surprise me!", "much less familiar"),
        ("Ivo songs, nothing explicit", "by Ivo · nothing explicit"),
        ("early Ivo", "like Ivo · older"),
        ("folk newer than 2015", "since 2016 · folk"),
        ("metal but not too heavy", "metal · calmer"),
        ("like Metal 1 but heavier", "like Metal 1 · livelier"),
    ],
)
def test_words_adjust_a_request(text, meaning, famous):
    famous("Ivo")
    assert understood(text) == meaning


@pytest.mark.parametrize(
    "text",
    [
        "like Obscure",
        "songs about getting older",
        "older than the hills",
        "something new wave",
        "no hard rock",
        "music to clean to",
        "rap, not clean",
        "my favourite band is Ivo",
        "Wash the Gull Clean by Ivo",
        "Clean by Ivo",
        "like Ivo - Clean",
        "My Favourite Tide by Ivo",
        "rap, no Famous Ivo",
        "gotta clean apartment, upbeat pop",
        "music for my older brother",
        "early 90s folk",
        "early morning",
    ],
)
def test_the_same_words_in_a_name_or_another_sense_adjust_nothing(text):
    request = Request.parse(text)
    assert (request.energy, request.familiarity, request.recency, request.clean) == (0, 0, 0, False)


def test_a_hits_title_or_a_well_known_artists_name_may_hold_such_a_word(released, famous):
    released("Early Harbour")
    famous("Clean Gulls")
    assert understood("early harbour") == "like “Early Harbour” by Rap 1"
    assert understood("clean gulls") == "like Clean Gulls"
    assert understood("early gulls") == "“gulls” · older"


def test_nothing_explicit_leaves_out_songs_of_which_it_is_unknown(monkeypatch):
    songs = tuple(
        Track.named(artist, "Dawn", explicit=said) for artist, said in [("Ivo", True), ("Rua", False), ("Tern", None)]
    )
    reply = music.reply
    monkeypatch.setattr(music, "reply", lambda one: songs if one.kind is Kind.PLAYLIST_SONGS else reply(one))
    asked = Asked(fit(plays(1, ["Rap 1"])), "workout, no swearing", down={Kind.SOUND})
    assert (asked.artists, asked.shortfall) == (["Rua"], Shortfall.CONDITIONS)


@pytest.mark.parametrize(("mode", "members"), [(Mode.NEXT, (1,)), (Mode.DISCOVER, (1,)), (Mode.GROUP, (1, 2))])
def test_nothing_explicit_alone_gives_clean_songs_near_the_members_taste(mode, members, monkeypatch):
    def labelled(lookup):
        found = reply(lookup)
        if lookup.kind is not Kind.TOP_SONGS:
            return found
        return tuple(track._replace(explicit=not is_calm(track.title)) for track in found)

    reply = music.reply
    monkeypatch.setattr(music, "reply", labelled)
    model = fit(plays(1, ["Rap 1", "Rap 2", "Rap 3", "Rap 4"]), plays(2, ["Rap 1", "Rap 5"]))
    assert not all(map(is_calm, Asked(model, "", mode, members).titles))
    asked = Asked(model, "nothing explicit", mode, members)
    assert (len(asked.picks), asked.genres, set(map(is_calm, asked.titles))) == (10, {"Rap"}, {True})


@pytest.mark.parametrize(("word", "year"), [("newer", 2015), ("older", 1995)])
@pytest.mark.parametrize("topic", ["like Folk 1 but {}", "{} folk"])
def test_newer_and_older_order_songs_by_year(topic, word, year):
    asked = Asked(NOBODY, topic.format(word), n=4)
    assert [year_of(artist) for artist in asked.artists] == [year] * 4


def test_a_request_for_newer_songs_is_answered_when_no_year_is_known():
    assert len(Asked(NOBODY, "like Folk 1 but newer", down={Kind.FACTS}).picks) == 10


@pytest.mark.parametrize(
    ("usual", "obscure"), [("workout", "obscure workout"), ("songs by Folk 1", "deep cuts by Folk 1")]
)
def test_less_familiar_puts_the_hits_behind(usual, obscure):
    def depth(text):
        return sum(TITLES.index(title) for _, title in Asked(NOBODY, text, n=4).songs)

    assert depth(obscure) >= depth(usual) + 8


def test_less_familiar_tells_a_hit_from_a_song_that_is_merely_popular(monkeypatch):
    songs = (Track.named("Ivo", "Anthem", 0.98), Track.named("Rua", "Second Single", 0.88))
    reply = music.reply
    monkeypatch.setattr(music, "reply", lambda one: songs if one.kind is Kind.PLAYLIST_SONGS else reply(one))
    assert Asked(NOBODY, "workout", down={Kind.SOUND}).artists[:2] == ["Ivo", "Rua"]
    assert Asked(NOBODY, "underrated workout", down={Kind.SOUND}).artists[:2] == ["Rua", "Ivo"]


def test_a_nudge_in_words_is_stored():
    request = Request.parse("older folk")
    assert Request.from_json(request.to_json()) == request
    assert request.recency == -1
