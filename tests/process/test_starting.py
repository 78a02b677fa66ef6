import pytest

from tests.support.listeners import ANA, BEN, GUILD, playing, stored_titles
from tests.support.payloads import BOT_ID
from tests.support.process import READY, eventually, running_bot, started


async def test_it_starts_records_and_answers(discord, db):
    async with running_bot(discord) as bot:
        assert f"https://discord.com/oauth2/authorize?client_id={BOT_ID}" in bot.output
        assert "recommend" in {command["name"] for command in discord.command_syncs[0]}
        assert "You're in" in (await discord.run(GUILD, ANA, "start")).text
        for title in ("Saltwater", "Low Tide"):
            for member in (ANA, BEN):
                await discord.show(GUILD, member, playing(title))

        assert await eventually(lambda: stored_titles(db, ANA)) == ["Saltwater"]
        assert await stored_titles(db, BEN) == []
        assert "Saltwater" in (await discord.run(GUILD, ANA, "recent")).text
        assert await bot.stop() == 0
        assert "Traceback" not in bot.output
    assert await stored_titles(db, ANA) == ["Saltwater", "Low Tide"]


async def refusal(discord, **environment):
    async with running_bot(discord, ready=False, **environment) as bot:
        assert await bot.exit_code() == 1
        assert "Traceback" not in bot.output
        return bot.output.splitlines()[-1]


async def test_a_missing_token_is_asked_for(discord):
    assert (await refusal(discord, DISCORD_TOKEN="")).startswith("Set DISCORD_TOKEN")


async def test_a_wrong_token_is_named(discord):
    assert (await refusal(discord, DISCORD_TOKEN="wrong")).startswith("Discord refused DISCORD_TOKEN")


async def test_an_intent_that_is_off_is_named(discord):
    discord.close_code = 4014
    assert "switch on Presence Intent and Server Members Intent" in await refusal(discord)


@pytest.mark.parametrize("flags", [1 << 13, 1 << 14])
async def test_it_never_connects_without_both_intents(discord, flags):
    discord.application_flags = flags
    assert "switch on Presence Intent and Server Members Intent" in await refusal(discord)
    assert discord.sessions_left == 1000


async def test_a_restart_loop_stops_short_of_the_days_sessions(discord):
    discord.sessions_left = 99
    assert "connect again in 60 minutes" in await refusal(discord)
    assert discord.sessions_left == 99


async def test_serve_is_ready_with_no_token():
    async with started("serve", environment={"AUXCORD_WEB_PORT": "0"}) as service:
        await service.says(READY)
        await eventually(service.is_ready)
        assert await service.stop() == 0 and "Traceback" not in service.output
