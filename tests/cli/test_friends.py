import asyncio

import pytest

from bot.app import open_app
from bot.members import consent
from tests.support.listeners import ANA, BEN, GUILD
from tests.support.past import played


@pytest.fixture
def friends(settings):
    async def store():
        async with open_app(settings) as app:
            for member in (ANA, BEN):
                await consent.start(app, member, GUILD)
            await played(app, ANA, "Foxglen", "Saltwater", range(400, 425))
            await played(app, ANA, "Moss Band 1", "Moss Tune 1.0", [20])
            await played(app, BEN, "Moss Band 1", "Moss Tune 1.0", [1, 2], times=3)

    asyncio.run(store())


def test_rediscover_crowns_and_digest(friends, auxcord):
    assert auxcord("rediscover", "--json").json == []
    (song,) = auxcord("rediscover", "--member", ANA, "--json").json
    assert (song["artist"], song["title"], song["plays"]) == ("Foxglen", "Saltwater", 25)
    assert [each["artist"] for each in auxcord("crowns", "--member", ANA, "--json").json["held"]] == ["Foxglen"]
    assert auxcord("crowns", "--member", BEN).out == "No crown yet.\n"
    auxcord("block", "--member", BEN, "--artist", "Foxglen")
    assert "You have blocked them" in auxcord("artist", "Foxglen", "--member", BEN).err
    week = auxcord("digest", "--member", ANA, "--server", GUILD, "--json").json
    assert week["plays"] == 6 and [(each["finder"], each["followers"]) for each in week["spread"]] == [(ANA, [BEN])]
    for command, expected in (("rediscover", "Saltwater"), ("crowns", "1 crown"), ("digest", "Spreading")):
        assert expected in auxcord(command, "--member", ANA).out


def test_gifts(friends, auxcord):
    assert [each["title"] for each in auxcord("gift", BEN, "--member", ANA, "--json").json] == ["Saltwater"]
    assert "Saltwater" in auxcord("gift", BEN, "--member", ANA, "--song", "saltwater").out
    assert [each["from"] for each in auxcord("gifts", "--member", BEN, "--tell", "--json").json["received"]] == [ANA]
    assert "not played yet" in auxcord("gifts", "--member", ANA).out
    auxcord("gifts", "--member", BEN, "--no-accept")
    assert "not taking gifts" in auxcord("gift", BEN, "--member", ANA).err


def test_favourites_and_releases(friends, auxcord):
    assert auxcord("favourites", "--member", BEN, "--artist", "foxglen", "--json").json == ["Foxglen"]
    assert auxcord("favourites", "--member", BEN, "--clear", "--json").json == []
    assert "look nothing up" in auxcord("releases", "--member", BEN).err


def test_with_nothing_to_go_on_recommend_points_to_favourites(auxcord):
    assert "`auxcord favourites --artist NAME`" in auxcord("recommend").err
