import asyncio
from datetime import timedelta

import pytest

from bot.app import open_app
from bot.ops import background as module
from bot.ops.background import Background
from bot.ops.sql import jobs
from bot.settings import Settings
from tests.support.process import eventually


class Panic(BaseException):
    pass


@pytest.mark.parametrize("error", [ValueError, Panic, asyncio.CancelledError])
async def test_a_failing_loop_is_logged_once_shown_and_tried_again(app, monkeypatch, caplog, error):
    monkeypatch.setattr(module, "PAUSE_AFTER_FAILURE_S", 0)
    background, seen = Background(app), []

    async def work():
        seen.append(dict(background.failing))
        if len(seen) < 3:
            raise error

    background.every(0.001, "flaky", work)
    running = asyncio.create_task(background.run())
    await eventually(lambda: len(seen) > 3, patience=10)
    running.cancel()
    await asyncio.wait([running])
    assert seen[:4] == [{}, {"flaky": error.__name__}, {"flaky": error.__name__}, {}]
    assert caplog.text.count("'flaky' failed") == 1


async def test_a_failing_job_waits_longer_each_time(app, clock):
    async def fail(_job):
        raise ValueError

    background, waits = Background(app), []
    background.handle("flaky", fail)
    async with app.db.write() as conn:
        await jobs.schedule(conn, "flaky", "", clock())
    for _ in range(3):
        await background.run_due("flaky")
        async with app.db.read() as conn:
            due_at = (await jobs.get(conn, "flaky", "")).due_at
        waits.append(due_at - clock())
        clock.now = due_at
    assert waits == [timedelta(seconds=seconds) for seconds in (30, 60, 120)]


async def test_two_bots_share_the_jobs_and_run_each_once(postgres_url, clock):
    runs = []

    async def work_through(name, app):
        async def handler(job):
            runs.append((job.key, name))
            await eventually(lambda: len({runner for _, runner in runs}) == 2)

        background = Background(app)
        background.handle("chore", handler)
        await background.run_due("chore")

    settings = Settings(database_url=postgres_url)
    async with open_app(settings, clock) as first, open_app(settings, clock) as second:
        async with first.db.write() as conn:
            for key in "abcdef":
                await jobs.schedule(conn, "chore", key, clock())
        await asyncio.gather(work_through("first", first), work_through("second", second))
    assert sorted(key for key, _ in runs) == list("abcdef")
