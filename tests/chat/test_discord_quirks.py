"""Where the real Discord differs from the simulated one."""

import discord
import pytest

from bot.members import consent


@pytest.mark.parametrize("fields", [{"bitrate": 64_000, "user_limit": 0}, {}])
async def test_a_mix_for_ones_own_voice_channel_that_the_bot_cannot_view(server, fields):
    ana, ben, outside = await server.crowd(3, days=5)
    lounge = server.guild.create_voice_channel("Lounge")
    for person in (ana, ben):
        await person.actor.join_voice(lounge)
    denied = {"id": str(server.id), "type": 0, "allow": "0", "deny": str(discord.Permissions(view_channel=True).value)}
    hidden = {"id": str(lounge.id), "guild_id": str(server.id), "type": 2, "name": "___hidden___", "position": 0}
    server.env.backend.emit("CHANNEL_UPDATE", hidden | {"permission_overwrites": [denied]} | fields)
    await server.env.settle()
    assert server.bot.get_channel(lounge.id).name == "___hidden___"
    for who in ("voice", lounge.mention):
        assert "Group mix for 2 people" in (await ana.run("group", who=who)).text
    assert "that you can see" in (await outside.run("group", who=lounge.mention)).text


async def test_leavers_are_found_later_when_the_member_list_was_refused(server, monkeypatch):
    stays, leaves = await server.join("Stays"), await server.join("Leaves")
    with monkeypatch.context() as patch:
        patch.setattr(consent, "hide", lambda *_: discord.utils.maybe_coroutine(lambda: None))  # the bot is down
        server.guild.remove_member(leaves.actor)
        await server.env.settle()
    monkeypatch.setattr(discord.Guild, "chunked", False)
    await server.restart()
    assert (await consent.status(server.app, leaves.id, server.id)).visible_here
    await server.bot.check_departures()
    assert not (await consent.status(server.app, leaves.id, server.id)).visible_here
    assert (await consent.status(server.app, stays.id, server.id)).visible_here


@pytest.mark.parametrize("command", ["taste", "skips report"])
async def test_share_uploads_its_own_copy_of_a_picture(server, command):
    (member,) = await server.crowd(1)
    private = await member.run(command)
    (original,) = private.files
    shared = (await member.press(private, "Share")).messages[-1]
    (copy,) = shared.attachments
    assert copy.url != original.url and shared.embeds[0].image.url == f"attachment://{copy.filename}"
    assert await server.bot.http.get_from_cdn(copy.url) == await server.bot.http.get_from_cdn(original.url)
