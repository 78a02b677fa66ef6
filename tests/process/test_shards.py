"""Two processes on one PostgreSQL database, each with a shard and a data folder of its own."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.app import open_app
from bot.clock import wall_clock
from bot.errors import UserError
from bot.members import consent, context
from bot.ops.sql import jobs
from bot.playlists import delivery, schedules
from bot.playlists.options import PlaylistOptions, ScheduleOptions
from bot.playlists.recipes import Every
from bot.settings import Settings
from tests.support.gateway import loopback_discord
from tests.support.listeners import ANA, BEN, MEMBERS, files_holding, history, join_with_history, playing, stored_titles
from tests.support.listeners import GUILD as FIRST_GUILD
from tests.support.postgres import execute
from tests.support.process import READY, eventually, running_bot

SECOND_GUILD = 1 << 22
GUILDS = (FIRST_GUILD, SECOND_GUILD)
RARE = "Zzyzx Quartet"
CUT_EVERY_CONNECTION = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'auxcord'
"""


async def a_scheduled_playlist_runs_once(app, spotify):
    async def is_done():
        async with app.db.read() as conn:
            return not await jobs.due(conn, delivery.JOB, wall_clock())

    await spotify.sign_in(app)
    for row in json.loads(history(300, RARE)):
        spotify.add_track(RARE, row["master_metadata_track_name"])
    yesterday = replace(app, clock=lambda: wall_clock() - timedelta(days=1))
    ctx = await context.on_discord(app, BEN, FIRST_GUILD)
    async with app.db.claim(f"{delivery.JOB} 1"):  # the bots keep off until yesterday is over
        scheduled = await schedules.start(yesterday, ctx, PlaylistOptions(count=5), ScheduleOptions(Every.DAY))
    assert scheduled.playlist.id == 1
    await eventually(is_done)
    assert len(spotify.made) == 1
    assert spotify.calls.count("PUT playlists/items") == 2  # yesterday's edition, and today's


async def test_two_processes_act_as_one_bot(postgres_url, spotify, tmp_path, monkeypatch):
    monkeypatch.setenv("AUXCORD_SPOTIFY_KEY", "an invented key that all three processes share")

    def shard(number):
        folder = str(tmp_path / f"shard-{number}")
        shared = {"AUXCORD_DATABASE_URL": postgres_url, "AUXCORD_SHARD_COUNT": "2"}
        return running_bot(discord, ready=False, **shared, AUXCORD_SHARDS=str(number), AUXCORD_DATA_DIR=folder)

    async with (
        loopback_discord(dict.fromkeys(GUILDS, MEMBERS)) as discord,
        shard(0) as first,
        shard(1) as second,
        open_app(Settings(database_url=postgres_url)) as app,  # all three race to create the schema
    ):
        await join_with_history(app, BEN, 300, artist=RARE)
        await consent.start(app, BEN, SECOND_GUILD)
        for bot in (first, second):
            await bot.says(READY)
        for guild in GUILDS:
            await discord.run(guild, ANA, "start")

        titles = [f"Track {number}" for number in range(3)]
        for status in map(playing, titles):
            for guild in GUILDS:
                await discord.show(guild, ANA, status)
        assert RARE in (await discord.run(SECOND_GUILD, ANA, "discover")).text
        await eventually(lambda: "taste.pickle" in files_holding(tmp_path / "shard-1", RARE))
        await a_scheduled_playlist_runs_once(app, spotify)

        await discord.press(await discord.run(FIRST_GUILD, BEN, "privacy erase"), "Erase")
        assert RARE not in (await discord.run(SECOND_GUILD, ANA, "discover")).text
        await eventually(lambda: not any(files_holding(tmp_path / f"shard-{number}", RARE) for number in (0, 1)))

        assert "Traceback" not in first.output + second.output

        execute(postgres_url, CUT_EVERY_CONNECTION)  # as a restart of PostgreSQL does
        for bot in (first, second):
            await eventually(bot.is_ready)
            assert await bot.stop() == 0, bot.output
        assert await stored_titles(app.db, ANA) == titles


@pytest.mark.parametrize(("shards", "ids"), [(None, [0, 1, 2, 3]), ("2", [2]), ("1-3", [1, 2, 3])])
def test_a_process_takes_a_range_of_shards(shards, ids):
    assert list(Settings(shard_count=4, shards=shards).shard_ids) == ids


@pytest.mark.parametrize("shards", ["4", "3-1"])
def test_shards_that_do_not_exist_are_refused(shards):
    with pytest.raises(UserError, match="within 0-3"):
        list(Settings(shard_count=4, shards=shards).shard_ids)
