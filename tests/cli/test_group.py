import asyncio

import pytest

from bot.app import open_app
from bot.demo.server import populate
from bot.members import consent


@pytest.fixture
def servers(settings):
    """Members 1, 2 and 3 are on server 1. Members 1 and 4 are on server 2."""

    async def fill():
        async with open_app(settings) as app:
            await populate(app, members=[1, 2, 3, 4], days=6)
            await consent.hide(app, 1, [4])
            for member in (1, 4):
                await consent.start(app, member, 2)

    asyncio.run(fill())


def served(outcome):
    return {member for pick in outcome.json for member in pick["for"]}


def test_group_serves_a_members_servers_one_server_or_those_named(auxcord, servers):
    assert served(auxcord("group", "--member", 1, "--json")) == {1, 2, 3, 4}
    assert served(auxcord("group", "--member", 1, "--server", 2, "--json")) == {1, 4}
    named = auxcord("group", 2, 3, 4, "--json")
    assert served(named) == {2, 3} and "Left out" in named.err
    assert [pick["new"] for pick in auxcord("group", 1, 2, "--fresh", "-n", 3, "--json").json] == [True] * 3
    assert "A mix for 2 people" in auxcord("group", 1, 2).out
    assert "/start" in auxcord("group", "--member", 2, "--server", 2).err


def test_whoknows_and_match(auxcord, servers):
    (top,) = auxcord("top", "--of", "artists", "--member", 2, "-n", 1, "--json").json
    assert {"member": 2, "plays": top["plays"]} in auxcord("whoknows", top["artist"], "--member", 1, "--json").json
    assert "Who knows" in auxcord("whoknows", "--member", 1).out
    nearest = auxcord("match", "--member", 2, "--json").json
    assert {each["member"] for each in nearest} == {1, 3} and all(each["to_borrow"][0]["title"] for each in nearest)
    assert "member 3" in auxcord("match", 3, "--member", 2).out
    assert "no listening to compare" in auxcord("match", 4, "--member", 2).err


def test_top_takes_the_options_of_the_slash_command(auxcord, servers):
    def plays(*options):
        found = auxcord("top", "--of", "artists", "-n", 500, "--member", 2, "--json", *options).json
        return sum(each["plays"] for each in found)

    assert plays("--who", "server", "--period", "all time") > plays("--period", "all") > 0
    assert auxcord("top", "--period", "week").err.strip().endswith("Try a longer period.")


def test_an_empty_data_folder(auxcord):
    assert auxcord("group", "--json").json == auxcord("whoknows", "anyone", "--json").json == []
    assert "no plays to compare" in auxcord("match").err
