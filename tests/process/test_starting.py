from tests.support.listeners import ANA, BEN, GUILD, playing, stored_titles
from tests.support.payloads import BOT_ID
from tests.support.process import eventually, running_bot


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
