"""Background jobs with no Discord, as `auxcord serve` runs them."""

import discord

from bot.history.accounts import notices as link_notices
from bot.history.accounts import sync
from bot.playlists import delivery
from bot.runtime import background_jobs
from bot.skips import notices as skip_notices


async def test_an_edition_made_without_discord_is_announced_once_discord_is_back(server, app, clock):
    await server.crowd(2, days=5)
    role = server.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    manager, news = await server.join("Manager", start=False, roles=[role]), server.guild.create_text_channel("news")
    await manager.run("admin schedule", every="day", count=3, channel=news)
    await server.background.run_due(delivery.JOB)
    clock.advance(days=1)
    await background_jobs(app, None).run_due(delivery.JOB)
    assert len(news.history()) == 1
    for _ in range(2):
        clock.advance(hours=1)
        await server.background.run_due(delivery.JOB)
        assert len(news.history()) == 2


async def test_word_of_a_broken_link_waits_for_discord(server, app, clock, services, lastfm_key):
    services.scrobbles["wren"] = []
    member = await server.join()
    await member.run("link lastfm", username="wren")
    services.private.add("wren")
    clock.advance(hours=1)
    await background_jobs(app, None).run_due(sync.JOB)
    assert not member.actor.user.dm_channel.history()
    await server.background.run_due(link_notices.JOB)
    assert len(member.actor.user.dm_channel.history()) == 1


def test_jobs_that_only_write_to_discord_are_left_due(app):
    assert not {skip_notices.JOB, link_notices.JOB} & background_jobs(app, None)._handlers.keys()
