import discord
import pytest

from bot.playlists import schedules
from bot.servers import options as servers_options


@pytest.fixture
async def manager(server):
    """Has not run /start."""
    role = server.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    return await server.join("Manager", start=False, roles=[role])


async def test_the_bot_checks_manage_server_even_where_a_server_opens_the_command_to_all(server, manager, app):
    member = await server.join()
    await member.listens(("Foxglen", "Saltwater"))
    await manager.run("admin schedule", every="day")
    before = await schedules.server_mix(app, server.id)
    assert "admin show" not in member.actor.available_commands(server.channel)

    (command,) = [command for command in await server.bot.tree.fetch_commands() if command.name == "admin"]
    server.guild.set_command_permissions(command, {member.actor: True})
    for subcommand in server.bot.tree.get_command("admin").commands:
        assert "Manage Server" in (await member.run(subcommand.qualified_name)).text
    assert await servers_options.announcement_channel(app, server.id) is None
    assert await schedules.server_mix(app, server.id) == before


async def test_the_servers_mix_is_announced_in_the_chosen_channel_until_stopped(server, manager, clock):
    news = server.guild.create_text_channel("news")
    await (await server.join()).listens(*[(f"Artist {n}", f"Song {n}") for n in range(6)])
    await manager.run("admin channel", channel=news)
    await manager.run("admin schedule", every="day", hour=9, count=3)
    await server.restart()
    shown = (await manager.run("admin show")).text
    assert news.mention in shown and "3 songs" in shown

    async def announced_next_day():
        before = len(news.history())
        clock.advance(days=1)
        await server.background.run_due("playlist")
        return len(news.history()) - before

    await server.background.run_due("playlist")
    assert await announced_next_day() == 1
    assert "No schedule changes" in (await manager.run("admin channel", off=True)).text
    assert await announced_next_day() == 0
    await manager.run("admin channel", channel=news)
    await manager.run("admin stop")
    assert await announced_next_day() == 0
    assert "starts one" in (await manager.run("admin show")).text
    assert "no scheduled mix" in (await manager.run("admin stop")).text


async def test_the_first_edition_is_announced_once_there_is_a_channel(server, manager):
    news, other = (server.guild.create_text_channel(name) for name in ("news", "other"))
    await (await server.join()).listens(("Foxglen", "Saltwater"))
    for command, options, announced in [
        ("admin schedule", {}, [0, 0]),
        ("admin channel", {"channel": news}, [1, 0]),
        ("admin channel", {"channel": news}, [1, 0]),
        ("admin schedule", {"channel": other}, [1, 1]),
    ]:
        await manager.run(command, **options)
        await server.background.run_due("playlist")
        assert [len(news.history()), len(other.history())] == announced, command


async def test_a_channel_that_the_bot_cannot_post_in_is_refused_or_pointed_out(server, manager):
    news = server.guild.create_text_channel("news")
    await server.env.settle()
    await manager.run("admin channel", channel=news)
    channel = server.bot.get_channel(news.id)
    await channel.set_permissions(channel.guild.default_role, embed_links=False)
    await server.env.settle()
    assert "may no longer post" in (await manager.run("admin show")).text
    assert "Embed Links" in (await manager.run("admin channel", channel=news)).text
    await channel.delete()
    await server.env.settle()
    assert "is gone" in (await manager.run("admin show")).text
