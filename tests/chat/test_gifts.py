import json

import pytest

from bot.gifts.giving import NOT_TAKING
from bot.members import consent, exporting
from tests.support.listeners import every_row
from tests.support.past import played


@pytest.fixture
async def friends(server, app):
    ana, ben = await server.join("Ana"), await server.join("Ben")
    for number, artist in enumerate(("Foxglen", "Gorran", "Ivo", "Marlow")):
        await played(app, ana.id, artist, f"By {artist}", range(1 + 10 * number, 7 + 10 * number))
    await played(app, ana.id, "Nettle", "Skipped", [60, 61], skipped=True)
    await played(app, ben.id, "Foxglen", "By Foxglen", [70], skipped=True)
    await played(app, ben.id, "Ivo", "Another", range(1, 9))
    return ana, ben


async def give(giver, friend, *titles):
    return await giver.choose(await giver.run("gift", to=friend.actor), "Give", *titles)


async def test_ideas_are_new_to_the_friend_and_lead_with_what_they_would_keep(friends):
    ana, ben = friends
    await ben.run("block", artist="Marlow")
    ideas = await ana.run("gift", to=ben.actor)
    assert ideas.private and ideas.titles == ["By Ivo", "By Gorran"]
    assert "You have played it 6 times · they know the artist" in ideas.text
    assert not (await ben.run("gifts")).titles


async def test_a_gift_arrives_once_with_the_next_command_and_the_giver_hears_only_if_allowed(server, friends):
    ana, ben = friends
    await give(ana, ben, "By Ivo", "By Gorran")
    assert "By Ivo" not in (await ana.run("gift", to=ben.actor)).titles
    arrival = await ben.run("help")
    assert arrival.private and set(arrival.titles) == {"By Ivo", "By Gorran"} and f"From <@{ana.id}>" in arrival.text
    assert not (await ben.run("help")).titles

    await ben.listens(("Ivo", "By Ivo"))
    await ben.choose(arrival, "Like", "By Ivo")
    assert "played once" not in (await ana.run("gifts")).text
    await ben.press(await ben.run("gifts"), "Tell givers")
    told = (await ana.run("gifts")).text
    assert "played once, and liked" in told and "not played yet" in told
    await ben.run("gifts", tell=False)
    assert "played once" not in (await ana.run("gifts")).text


async def test_refusing_reads_like_not_being_here_and_stops_an_older_menu(server, friends):
    ana, ben = friends
    ideas = await ana.run("gift", to=ben.actor)
    await ben.run("gifts", accept=False)
    stranger = await server.join("Stranger", start=False)
    refusals = [
        await ana.choose(ideas, "Give", "By Ivo"),
        *[await ana.run("gift", to=one.actor) for one in (ben, stranger)],
    ]
    assert {reply.text for reply in refusals} == {NOT_TAKING}
    assert "for someone else" in (await ana.run("gift", to=ana.actor)).text
    assert not (await ben.run("gifts")).titles


async def test_a_gift_that_the_friend_has_blocked_is_not_shown_to_them(friends):
    ana, ben = friends
    ideas = await ana.run("gift", to=ben.actor)
    await ben.run("block", artist="Gorran")
    await ana.choose(ideas, "Give", "By Ivo", "By Gorran")
    assert (await ben.run("help")).titles == (await ben.run("gifts")).titles == ["By Ivo"]
    assert len((await ana.run("gifts")).titles) == 2


async def test_one_friend_gets_ten_songs_a_week_at_most(server, friends, app, clock):
    ana, ben = friends
    for number in range(12):
        await played(app, ana.id, f"Artist {number}", f"Song {number:02}", [100 + number], times=2)
    await give(ana, ben, *(await ana.run("gift", to=ben.actor)).titles)
    rest = (await ana.run("gift", to=ben.actor)).titles
    assert "have 2 left" in (await give(ana, ben, *rest)).text
    clock.advance(days=7)
    assert "A gift is waiting" in (await give(ana, ben, *rest)).text


@pytest.mark.parametrize("erased", [0, 1])
async def test_gifts_are_exported_and_hide_and_go_with_either_side(friends, app, erased):
    ana, ben = friends
    await give(ana, ben, "By Gorran")
    for member, table in ((ana, "gifts"), (ben, "received_gifts")):
        document = (await exporting.document(app, member.id)).decode()
        assert f'"{table}"' in document and "By Gorran" in json.dumps(json.loads(document))
    await friends[erased].run("privacy hide")
    assert not (await friends[1 - erased].run("gifts")).titles
    await consent.erase(app, friends[erased].id)
    rows = await every_row(app.db)
    assert rows["gifts"] == rows["received_gifts"] == []
