"""SIGKILL at the worst moments. The playlist's case is among the playlist tests."""

import asyncio
import sys

import psutil

from bot.db import backups, versions
from bot.db.opening import open_database
from bot.members import consent
from tests.support.listeners import (
    ANA,
    BEN,
    GUILD,
    every_row,
    history,
    join_with_history,
    play_count,
    playing,
    stored_titles,
)
from tests.support.process import eventually, running_bot
from tests.support.samples import fill, with_next_version

ROWS = 60_000
# A script, so that the worker that upgrades the database imports it too.
WITH_OTHER_MIGRATIONS = """
import pathlib, bot.cli, bot.db.versions
bot.db.versions.MIGRATIONS = pathlib.Path(__file__).with_name("migrations")
if __name__ == "__main__":
    bot.cli.main()
"""


def have_ended(processes):
    try:
        return all(not one.is_running() or one.status() == psutil.STATUS_ZOMBIE for one in processes)
    except psutil.NoSuchProcess:
        return False  # one has gone just now, so look again


async def test_kills_during_a_refit_and_recording_lose_and_double_nothing(discord, app):
    await join_with_history(app, BEN, 500)
    titles = [f"Track {number}" for number in range(10_000)]
    await consent.start(app, ANA, GUILD)

    async with running_bot(discord, ready=False) as bot:
        workers = await eventually(bot.workers)
        await bot.kill()
        await eventually(lambda: have_ended(workers))

    async with running_bot(discord) as bot:
        for title in titles:
            await discord.show(GUILD, ANA, playing(title))
            if len(before := await stored_titles(app.db, ANA)) > 20:
                break
            await asyncio.sleep(0.01)
        await bot.kill()

    async with running_bot(discord) as bot:
        await discord.show(GUILD, ANA, playing("After the restart"))
        assert "Foxglen" in (await discord.run(GUILD, BEN, "recommend")).text
        assert await bot.stop() == 0
    after = await stored_titles(app.db, ANA)
    assert after[: len(before)] == before == titles[: len(before)]
    assert sorted(after) == sorted(set(after)) and after[-2:] == [title, "After the restart"]
    assert len(discord.command_syncs) == 1


async def test_an_import_that_is_killed_is_completed_by_sending_it_again(discord, app):
    async def is_partly_stored():
        return 0 < await play_count(app.db) < ROWS

    await consent.start(app, ANA, GUILD)
    file = ("history.json", history(ROWS))
    async with running_bot(discord) as bot:
        await discord.send(GUILD, ANA, "import file", file=file)
        await eventually(is_partly_stored, every=0.01)
        workers = bot.workers()
        await bot.kill()
        await eventually(lambda: have_ended(workers))
    stored = await play_count(app.db)
    assert 0 < stored < ROWS

    async with running_bot(discord):
        retry = await discord.send(GUILD, ANA, "import file", file=file)
        await retry.answer(f"{ROWS - stored:,} added, {stored:,} already known")
    assert await play_count(app.db) == ROWS


async def test_a_kill_during_a_migration_leaves_the_old_version_whole(discord, app, tmp_path, monkeypatch):
    await fill(app)
    before, old_version = await every_row(app.db), await versions.stored(app.db)
    migrations = with_next_version(tmp_path)
    script = tmp_path / "other_migrations.py"
    script.write_text(WITH_OTHER_MIGRATIONS)
    program = [sys.executable, script]
    async with running_bot(discord, ready=False, program=program, STALL_MIGRATION="1") as bot:
        await bot.says("Halfway through the migration")
        await bot.kill()
    assert await versions.stored(app.db) == old_version
    assert await every_row(app.db) == before
    assert len(list(backups.automatic_folder(app.settings).glob("*before-upgrade*"))) == 1

    monkeypatch.setattr(versions, "MIGRATIONS", migrations)
    async with await open_database(app.settings) as upgraded:
        assert await versions.stored(upgraded) == "9999"
        assert await every_row(upgraded) == before
