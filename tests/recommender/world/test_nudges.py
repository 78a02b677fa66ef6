"""Words that lean a request one way, and what the leaning does to the picks."""

import pytest

from recommender import Kind, Request, Track
from tests.recommender.world import music
from tests.recommender.world.music import NOBODY, TITLES, Asked, understood, year_of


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
        ("metal but not too heavy", "metal · calmer"),
        ("like Metal 1 but heavier", "like Metal 1 · livelier"),
    ],
)
def test_words_set_a_nudge(text, meaning, famous):
    famous("Ivo")
    assert understood(text) == meaning


@pytest.mark.parametrize(
    "text", ["like Obscure", "songs about getting older", "older than the hills", "something new wave", "no hard rock"]
)
def test_the_same_words_in_a_name_or_a_genre_set_none(text):
    request = Request.parse(text)
    assert (request.energy, request.familiarity, request.recency) == (0, 0, 0)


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
