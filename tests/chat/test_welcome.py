import json
import re

import discord
import polars as pl
import pytest
from discord import app_commands

from bot.catalog.sql import resolver
from bot.chat import overview
from bot.members import consent, exporting
from recommender import Method
from tests.support.past import played
from tests.support.server import Reply, controls_of

NEED_NO_PLAYS = ("admin", "privacy", "unblock", "unlink", "playlist extend", "skips check")
MOSS = ("Moss Band 1", "moss band 2", "Moss Band 3")


@pytest.fixture
async def manager(server):
    role = server.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    return await server.join("Manager", start=False, roles=[role])


async def test_from_the_join_button_to_ten_picks_that_go_on_counting(online, services, server, manager, app, clock):
    newcomer = await server.join(start=False)
    await manager.run("admin join")
    invitation = Reply(server.posts(server.channel))
    assert "What is stored" in invitation.text and "answer in the channel" in invitation.text
    assert not (await consent.status(app, newcomer.id, server.id)).stored
    await server.restart()

    welcome = await newcomer.press(invitation, "Join")
    assert welcome.private and (await consent.status(app, newcomer.id, server.id)).visible_here
    picks = await newcomer.fill(welcome, "Name 3 artists", *MOSS)
    assert picks.private and len(picks.titles) == 10 and all(title.startswith("Moss") for title in picks.titles)
    assert set((await newcomer.press(picks, "More")).titles).isdisjoint(picks.titles)

    clock.advance(days=30)
    for command in ("recommend", "discover"):
        later = await newcomer.run(command)
        assert len(later.titles) == 10 and all(title.startswith("Moss") for title in later.titles)
        assert not re.search("[Yy]ou (liked|saved)|your playlists", later.text)
    assert "Moss" not in (await newcomer.run("like")).text
    assert "Moss Band 2" in json.dumps(json.loads(await exporting.document(app, newcomer.id)))

    listed = await newcomer.run("favourites")
    assert "**Moss Band 1**, **Moss Band 2** and **Moss Band 3**" in listed.text
    await newcomer.press(listed, "Clear")
    assert not (await newcomer.run("discover")).titles


async def test_a_name_that_is_not_found_is_said_and_loses_nothing(online, services, server):
    member = await server.join()
    partly = await member.run("favourites", artist="Neon Band 1; Qqqq")
    assert "Nothing was found for “Qqqq”" in partly.text.splitlines()[1] and partly.titles
    assert "Nothing was found" not in (await member.fill(partly, "Name them again", "Neon Band 1", "Neon Band 2")).text
    assert "No artist was found" in (await member.fill(await member.run("favourites"), "Change", "Qqqq")).text
    assert "from one to 5" in (await member.run("favourites", artist="a;b;c;d;e;f")).text
    assert "from one to 5" in (await member.fill(await member.run("favourites"), "Change", " ")).text
    assert "Neon Band 1" in (await member.run("favourites")).text


async def test_offline_a_favourite_starts_from_what_this_server_plays(server, app):
    friend, stranger, member = (
        await server.join("Friend"),
        await server.join("Stranger", start=False),
        await server.join(),
    )
    for number in range(5):
        await played(app, friend.id, "Foxglen", f"Song {number}", [number + 1, 9])
    await played(app, stranger.id, "Hidden", "Secret", [1, 2])
    reply = await member.run("favourites", artist="foxglen; Hidden")
    assert reply.titles and "Nothing was found for “Hidden”" in reply.text


async def test_offline_a_favourite_may_be_in_the_catalog_and_unplayed(server, app):
    listed = pl.DataFrame({"artist": "Foxglen", "title": ["Kiln", "Ember", "Low Tide", "Moss", "Shore"]})
    async with app.db.write() as conn:
        await resolver.resolve(conn, listed, public=True)
    member = await server.join()
    reply = await member.run("favourites", artist="foxglen")
    assert reply.titles and set(reply.titles) <= set(listed["title"])
    assert "Foxglen" in (await member.run("favourites")).text


async def test_with_no_plays_every_command_offers_a_next_step(server, clock):
    member, friend, dead_ends = await server.join(), await server.join("Friend"), {}
    for command in server.bot.tree.walk_commands():
        name = command.qualified_name
        if not isinstance(command, app_commands.Command) or name.startswith(NEED_NO_PLAYS):
            continue
        required = {option.name: option.type for option in command.parameters if option.required}
        if set(required.values()) <= {discord.AppCommandOptionType.user}:
            clock.advance(seconds=2)
            reply = await member.run(name, **dict.fromkeys(required, friend.actor))
            if not (controls_of(reply.messages[-1]) or re.search(r"(?<!\w)/[a-z]{3}", reply.text)):
                dead_ends[name] = reply.text
    assert not dead_ends, "\n".join(f"{name}: {text}" for name, text in dead_ends.items())
    assert "Extended streaming history" in (await member.press(await member.run("recommend"), "Bring my history")).text


async def test_help_lists_every_command_in_one_message_and_the_methods_last(server):
    reply = await (await server.join()).run("help")
    listed = {name for group in overview.GROUPS.values() for names in group for name in names.split()}
    assert listed == {command.name for command in server.bot.tree.get_commands()}
    assert len(reply.messages) == 1 and set(overview.METHODS) == set(Method)
    assert "markov" in reply.text.splitlines()[-1] and reply.text.count("markov") == 1


async def test_nobody_is_asked_for_artists_who_has_named_some_or_has_a_history(online, services, server, app):
    fan, listener = await server.join("Fan"), await server.join("Listener")
    await fan.run("favourites", artist="Moss Band 1")
    await played(app, listener.id, "Foxglen", "Kiln", range(1, 51))
    for member in (fan, listener):
        for reply in (await member.run("start"), await member.run("rediscover")):
            labels = [control["label"] for control in controls_of(reply.messages[-1])]
            assert labels[0] == "Bring my history" and "three artists" not in reply.text


async def test_a_member_with_a_linked_player_is_not_told_to_mend_their_status(server):
    member = await server.join()
    assert "No music status" in (await member.run("help")).text
    await member.run("link player")
    status = (await member.run("help")).text.splitlines()[1]
    assert "/link status" in status and "No music status" not in status


async def test_linking_lastfm_is_suggested_only_where_it_can_work(server, monkeypatch):
    member = await server.join()
    welcome = await member.run("start")
    assert "/link lastfm" not in (await member.press(welcome, "Bring my history")).text
    monkeypatch.setenv("AUXCORD_LASTFM_API_KEY", "invented")
    assert "/link lastfm" in (await member.press(welcome, "Bring my history")).text
