import asyncio
import os

import pytest

from bot.app import open_app
from bot.cli.commands.demo import TOUR
from bot.cli.output import print_table
from bot.demo.server import populate
from bot.errors import UserError
from bot.recommend import recommending


@pytest.fixture
def catalog(settings):
    async def fill():
        async with open_app(settings) as app:
            return await populate(app, members=[1, 2], days=10)

    return asyncio.run(fill())


def test_an_empty_data_folder_gives_empty_lists_and_a_next_step(auxcord):
    for command in (["recommend"], ["discover"], ["search", "anything"], ["top"], ["recent"]):
        assert auxcord(*command, "--json").json == []
    assert all("auxcord import" in auxcord(command).err for command in ("recommend", "top", "recent"))


def test_recommend_prints_linked_reasoned_songs(auxcord, catalog):
    picks = auxcord("recommend", "--member", 1, "--json", "--method", "Mood_Window", "-n", 7).json
    assert len(picks) == 7 and all(
        pick["reason"] and pick["url"].startswith("https://open.spotify.com/") for pick in picks
    )
    assert {(pick["artist"], pick["title"]) for pick in picks} <= {(song.artist, song.title) for song in catalog}


def test_search_forgives_typos(auxcord, catalog):
    song = catalog[100]
    best = auxcord("search", song.title[:-2].lower() + song.title[-1], song.artist, "--json").json[0]
    assert (best["artist"], best["title"]) == (song.artist, song.title)


@pytest.mark.usefixtures("catalog")
def test_errors_are_a_sentence_and_a_failing_exit(auxcord, monkeypatch):
    code, out, err = auxcord("recommend", "--method", "magic", "--json")
    assert (code, out) == (1, "") and "mood window" in err
    assert "No song known here" in auxcord("recommend", "--song", "qqqq zzzz").err
    monkeypatch.setenv("AUXCORD_OFFLINE", "perhaps")
    assert "AUXCORD_OFFLINE is not valid" in auxcord("recommend").err


def test_an_error_that_quotes_a_name_cannot_command_the_terminal(auxcord, monkeypatch):
    def refuse(name):
        raise UserError(f"No {name}.\nTry another.")

    monkeypatch.setattr(recommending, "method_named", refuse)
    assert auxcord("recommend", "--method", "a\x1b[2J").err == "No a [2J.\nTry another."


def test_a_name_cannot_style_or_command_the_terminal(capsys):
    print_table("Songs", ["Song"], [["[red]a[/red]\x1b[2J"]])
    out = capsys.readouterr().out
    assert "[red]a[/red]" in out and "\x1b" not in out


def test_the_demo_tours_an_invented_server_and_leaves_the_data_folder_alone(auxcord, settings, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    code, out, _ = auxcord("demo")
    assert code == 0 and "invented" in out and not settings.data_dir.exists()
    answers = out.split("$ auxcord ")[1:]
    assert len(answers) == len(TOUR) and all(answer.count("\n") > 3 for answer in answers[:-1])
    assert "private session" in answers[-1]


def test_evaluate_needs_some_listening(auxcord):
    assert "too little listening" in auxcord("evaluate").err


@pytest.mark.usefixtures("catalog")
def test_evaluate_prints_a_table_for_each_task_with_every_method(auxcord):
    code, out, _ = auxcord("evaluate", "--cases", 5)
    assert code == 0 and all(name in out for name in ("next songs", "skips ahead", "ranker", "markov", "popular"))


def test_the_local_listener_can_block_and_choose_a_time_zone_before_any_import(auxcord, catalog):
    assert auxcord("recommend", "--json").code == 0
    song = catalog[0]
    blocks = auxcord("block", "--artist", "Rain Loop Studio", "--song", f"{song.artist} {song.title}", "--json").json
    assert blocks["artists"] == ["Rain Loop Studio"] and [each["title"] for each in blocks["songs"]] == [song.title]
    assert auxcord("unblock", "--artist", "rain loop studio", "--json").json["artists"] == []
    auxcord("settings", "--timezone", "lisbon")
    assert auxcord("settings", "--json").json["timezone"] == "Europe/Lisbon"


def test_the_local_listener_likes_and_unlikes(auxcord, catalog):
    name = f"{catalog[0].artist} {catalog[0].title}"
    assert [song["title"] for song in auxcord("like", "--song", name, "--json").json] == [catalog[0].title]
    assert auxcord("unlike", "--song", name, "--json").json == []
    assert "None of your liked songs" in auxcord("unlike", "--song", name).err


@pytest.mark.parametrize(
    ("command", "step"),
    [("unblock --artist Moss", "unblock"), ("taste", "import file"), ("playlist stop mix", "playlist list")],
)
def test_a_next_step_is_spelled_for_the_command_line(auxcord, command, step):
    said = auxcord(*command.split()).err
    assert f"`auxcord {step}`" in said and "/" not in said


def test_a_mistyped_artist_is_blocked_only_on_request(auxcord, catalog):
    name = auxcord("top", "--of", "artists", "--member", 1, "--json").json[0]["artist"]
    block = ("block", "--artist", name + "e", "--member", 1, "--json")
    assert f"Do you mean {name}?" in auxcord(*block).err
    assert auxcord(*block, "--exact").json["artists"] == [name + "e"]
