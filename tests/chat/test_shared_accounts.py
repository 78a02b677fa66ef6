"""Several members link one Last.fm or ListenBrainz account."""

import discord
import pytest

from bot.history.accounts import sync
from bot.members.context import on_command_line
from bot.stats import who_knows
from tests.support.services import Scrobble

NOTICE = "Another member here has linked"


@pytest.fixture(params=["lastfm", "listenbrainz"])
def link(request, services, lastfm_key, server, clock):
    now = int(clock().timestamp())
    scrobbles = [Scrobble(now - 600 * number, "Foxglen", "Saltwater") for number in range(1, 6)]
    services.scrobbles["wren"] = services.scrobbles["Wren"] = scrobbles

    async def link_and_read(person, name="wren"):
        reply = await person.run(f"link {request.param}", username=name)
        await server.background.run_due(sync.JOB)
        return reply.text

    return link_and_read


async def manager_of(server):
    role = server.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    return await server.join("Manager", start=False, roles=[role])


async def fans(person):
    return (await person.run("whoknows", artist="Foxglen")).text


async def test_the_account_counts_once_and_a_manager_says_for_whom(link, server):
    mal, ben, manager = await server.join("Mal"), await server.join("Ben"), await manager_of(server)
    assert NOTICE not in await link(mal)
    assert NOTICE in await link(ben, "Wren")
    await ben.listens(("Foxglen", "Low Tide"))

    assert f"<@{mal.id}> · 5 plays\n2. <@{ben.id}> · 1 play" in await fans(ben)
    assert "6 plays" in (await ben.run("top", of="artists", who="server")).text
    assert "6 plays" in (await ben.run("top", of="artists")).text
    assert f"counts for <@{mal.id}>" in (await manager.run("admin accounts")).text

    assert f"counts for <@{ben.id}>" in (await manager.run("admin accounts", owner=ben.actor)).text
    await mal.run("unlink")  # which keeps the plays
    assert f"<@{ben.id}> · 6 plays" in await fans(mal) and str(mal.id) not in await fans(mal)
    await ben.run("privacy hide")
    assert f"<@{mal.id}> · 5 plays" in await fans(mal)


async def test_a_link_on_another_server_is_neither_seen_nor_felt(link, server):
    elsewhere = await server.another()
    mal, ben = await elsewhere.join("Mal"), await server.join("Ben")
    await link(mal)
    assert NOTICE not in await link(ben)
    assert NOTICE not in await link(mal)
    assert f"<@{ben.id}> · 5 plays" in await fans(ben)
    manager = await manager_of(elsewhere)
    assert "No account" in (await manager.run("admin accounts")).text
    assert "shares no linked account" in (await manager.run("admin accounts", owner=mal.actor)).text


async def test_a_managers_choice_holds_on_their_server_alone(link, server):
    ben, mal = await server.join("Ben"), await server.join("Mal")
    elsewhere = await server.another()
    ben_there, mal_there = await elsewhere.join(ben), await elsewhere.join(mal)
    await link(ben)
    await link(mal)
    await (await manager_of(elsewhere)).run("admin accounts", owner=mal_there.actor)
    assert str(ben.id) not in await fans(ben_there)
    assert str(mal.id) not in await fans(ben)


async def test_the_command_line_follows_the_choice_on_the_members_own_servers(link, server):
    ben, mal, cai = await server.join("Ben"), await server.join("Mal"), await server.join("Cai")
    elsewhere = await server.another()
    await elsewhere.join(ben)
    await elsewhere.join("Dee")
    mal_there = await elsewhere.join(mal)
    await link(ben)
    await link(mal)
    await (await manager_of(elsewhere)).run("admin accounts", owner=mal_there.actor)
    for asker, owner in ((ben, mal), (cai, ben)):
        ctx = await on_command_line(server.app, asker.id)
        assert (await who_knows.fans_of_artist(server.app, ctx, "Foxglen")).plays == {owner.id: 5}
