"""An installation outside the checkout. .ci/check-installs makes them, and names each in INSTALLED_AUXCORD."""

import os

import pytest

from tests.support.listeners import ANA, GUILD, history
from tests.support.process import running_bot, started

PROGRAM = [os.environ.get("INSTALLED_AUXCORD")]

pytestmark = pytest.mark.skipif(not PROGRAM[0], reason="set INSTALLED_AUXCORD to an installed auxcord program")


@pytest.fixture(autouse=True)
def out_of_the_checkouts_reach(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


async def test_the_demo_runs():
    async with started("demo", program=PROGRAM) as demo:
        assert await demo.exit_code(patience=600) == 0, demo.output
        assert "$ auxcord recommend" in demo.output


async def test_the_bot_migrates_imports_answers_and_serves_its_page(discord):
    async with running_bot(discord, program=PROGRAM) as bot:
        await discord.run(GUILD, ANA, "start")
        await (await discord.send(GUILD, ANA, "import file", file=("history.json", history(50)))).answer("50 added")
        assert "Foxglen" in (await discord.run(GUILD, ANA, "recommend")).text
        assert (await bot.get("/upload/page/upload.js"))[0] == 200
        assert await bot.stop() == 0
        assert "Traceback" not in bot.output
