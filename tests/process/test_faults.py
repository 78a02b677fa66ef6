"""One bot lives through each fault in turn, because starting a process is slow."""

import asyncio
import json
import resource
import sqlite3
import time
from contextlib import closing

import psutil
import pytest

from bot.chat.client import REQUESTS_A_MINUTE
from bot.members import consent
from tests.support.listeners import ANA, BEN, CAI, GUILD, history, join_with_history, play_count, playing, stored_titles
from tests.support.process import eventually, running_bot, started

FLOODER = 999


async def records(discord, db, title, while_waiting=None):
    """Play a song and move on, which must be stored once."""
    for shown in (title, f"After {title}"):
        await discord.show(GUILD, ANA, playing(shown))
    if while_waiting:
        await while_waiting()

    async def times_stored():
        return (await stored_titles(db, ANA)).count(title)

    assert await eventually(times_stored) == 1


async def a_corrupt_model_and_a_dead_worker(discord, bot):
    await bot.says("taste.pickle is unreadable and will be rebuilt")
    for worker in await eventually(bot.workers):
        worker.kill()
    await bot.says("failed and will keep trying. A worker process died")
    await bot.says("works again")
    await eventually(bot.is_ready)
    assert "Foxglen" in (await discord.run(GUILD, BEN, "recommend")).text


async def a_flood_from_one_member(discord):
    flood = [await discord.send(GUILD, FLOODER, "help") for _ in range(2 * REQUESTS_A_MINUTE + 1)]
    assert "Foxglen" in (await discord.run(GUILD, BEN, "top")).text
    assert "a lot of requests" in "".join([(await exchange.answer()).text for exchange in flood])


async def a_locked_database(discord, bot, db):
    async def answer_then_unlock():
        await asyncio.sleep(0.5)
        assert "Foxglen" in (await discord.run(GUILD, BEN, "top", of="artists")).text
        assert "auxcord_recording_backlog 2.0" in (await bot.get("/metrics"))[1]
        other_program.rollback()

    with closing(sqlite3.connect(db.file, timeout=30)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        await records(discord, db, "Locked Out", answer_then_unlock)


async def a_disk_that_takes_no_more(discord, bot, db):
    async def complain_then_make_room():
        await bot.says("'recording' failed and will keep trying. The database cannot be written")
        assert not await bot.is_ready()
        assert "has free space" in (await discord.run(GUILD, CAI, "start")).text
        process.rlimit(resource.RLIMIT_FSIZE, usual)

    process = psutil.Process(bot.pid)
    usual = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (len(bot.output) + 20_000, usual[1]))  # room for the log alone
    await records(discord, db, "No Room", complain_then_make_room)
    await eventually(bot.is_ready)


async def a_dropped_gateway(discord, bot, db, resumable):
    discord.resumable, expected = resumable, discord.connections + 1
    await discord.drop()
    await eventually(lambda: discord.connections == expected)
    await eventually(bot.is_ready)
    await records(discord, db, f"Dropped Line {expected}")


@pytest.mark.sqlite_only
async def test_the_bot_outlasts_faults_and_stops_promptly(discord, app):
    await consent.start(app, ANA, GUILD)
    await join_with_history(app, BEN, 200)
    await app.models.taste.refresh()
    model = app.settings.data_dir / "models" / "taste.pickle"
    model.write_bytes(model.read_bytes()[:-100])

    async with running_bot(discord, ready=False) as bot:
        await a_corrupt_model_and_a_dead_worker(discord, bot)
        await a_flood_from_one_member(discord)
        await a_locked_database(discord, bot, app.db)
        if hasattr(psutil.Process, "rlimit"):  # macOS cannot limit another process
            await a_disk_that_takes_no_more(discord, bot, app.db)
        for resumable in (True, False):
            await a_dropped_gateway(discord, bot, app.db, resumable)

        await discord.show(GUILD, ANA, playing("Last Orders"))
        await discord.run(GUILD, BEN, "help")  # the gateway keeps its order, so the bot has seen the song
        asked_at = time.monotonic()
        assert await bot.stop() == 0
        assert time.monotonic() - asked_at < 20  # Docker kills after the compose file's 30 s
    assert (await stored_titles(app.db, ANA))[-1] == "Last Orders"


async def command_line(*arguments):
    async with started(*arguments) as process:
        assert await process.exit_code() == 0, process.output
        return process.output


async def test_the_command_line_works_beside_the_bot(discord, db, settings, tmp_path):
    (tmp_path / "history.json").write_bytes(history(200, artist="Moss"))
    async with running_bot(discord) as bot:
        for member in (ANA, BEN):
            await discord.run(GUILD, member, "start")
        await command_line("import", "history.json", "--member", BEN)
        assert "Moss" in (await discord.run(GUILD, BEN, "recommend")).text

        await records(discord, db, "Before the Backup")
        await command_line("backup", "backup.db")
        await records(discord, db, "Since the Backup")
        assert "Erased" in (await discord.press(await discord.run(GUILD, BEN, "privacy erase"), "Erase")).text
        assert "Left out 1 member" in await command_line("restore", "backup.db")
        assert await play_count(db) == 1
        assert "Moss" not in (await discord.run(GUILD, ANA, "discover")).text
        await records(discord, db, "Since the Restore")

        async with running_bot(discord, ready=False) as second:
            assert await second.exit_code() == 1
            assert second.output.startswith("Another `auxcord run` or `auxcord serve` is already using this database")

        await eventually(bot.is_ready)
        assert await bot.get("/healthz") == (200, '{"alive": true}')
        assert json.loads((await bot.get("/readyz"))[1])["failing_tasks"] == {}
        assert "auxcord_acknowledge_seconds_count 6.0" in (await bot.get("/metrics"))[1]
        shared = [path for path in (settings.data_dir, *settings.data_dir.rglob("*")) if path.stat().st_mode & 0o077]
        assert shared == []
