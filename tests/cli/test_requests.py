import pytest

from bot.catalog import world
from tests.support.services import MUSIC, Held

GENRE = {song.title: genre for song, genre in MUSIC.genre.items()}


@pytest.mark.parametrize("command", ["recommend", "discover", "group"])
def test_a_request_is_answered_from_an_empty_data_folder(online, auxcord, command):
    done = auxcord(command, "--for", "doom metal", "--json")
    assert [GENRE[song["title"]] for song in done.json] == ["doom metal"] * 10
    assert "Understood as: doom metal" in done.err


def test_songs_and_artists_may_be_repeated(online, auxcord):
    seeds = ["--song", "Moss Band 0 - Moss Tune 0.0", "--song", "Neon Tune 1.1 Neon Band 1", "--artist", "Slate Band 2"]
    songs = auxcord("playlist", "create", *seeds, "-n", 15, "--json").json["songs"]
    assert {GENRE[song["title"]] for song in songs} == set(MUSIC.scenes)


def test_discover_needs_no_separate_step(online, auxcord):
    auxcord("like", "--song", "Moss Band 0 - Moss Tune 0.0")
    assert [GENRE[song["title"]] for song in auxcord("discover", "--json").json] == ["folk"] * 10


def test_a_slow_service_is_not_waited_for(online, services, auxcord, monkeypatch):
    monkeypatch.setattr(world, "REQUEST_S", 0.5)
    services.always["*"] = Held()
    done = auxcord("recommend", "--for", "folk", "--json")
    assert done.json == [] and "did not answer in time" in done.err and "little was found" not in done.err


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["recommend", "--for", "rock " * 50], "at most 200 characters"),
        (["recommend", "--for", "rock", "--method", "markov"], "Leave the method out"),
        (["playlist", "create", "top", "--for", "rock"], "goes only with"),
        (["recommend", "--artist", "Moss Band 0"], "look nothing up"),
    ],
)
def test_what_cannot_be_asked_is_refused_with_the_reason(auxcord, arguments, reason):
    done = auxcord(*arguments)
    assert done.code == 1 and reason in done.err
