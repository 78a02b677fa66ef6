"""What keeps an installation sound over the years: nightly backups, their expiry, and finishing erasures."""

import asyncio
import ctypes
import sys
from datetime import datetime, timedelta
from functools import partial

from bot.app import App
from bot.db import backups, state
from bot.members.sql import erasures
from bot.ops.background import Background
from bot.ops.sql import jobs
from bot.ops.sql.jobs import Job

NIGHTLY_JOB = "upkeep"
REWRITE_JOB = "rewrite"
QUIET_HOUR = 4  # by the machine's clock
TIDY_EVERY_S = 60
TRIM_EVERY_S = 15
REWRITTEN = "erasures at the last rewrite"


def keep_up(app: App, background: Background) -> None:
    background.handle(NIGHTLY_JOB, partial(nightly, app))
    background.handle(REWRITE_JOB, partial(rewrite, app))
    background.every(TIDY_EVERY_S, "tidying", partial(tidy, app))
    background.every(TRIM_EVERY_S, "freeing memory", _give_memory_back)


async def nightly(app: App, _job: Job) -> datetime:
    try:
        if app.settings.nightly_backup:
            await backups.take_automatic(app.db, app.settings, "nightly")
    finally:
        async with app.db.write() as conn:
            await jobs.schedule(conn, REWRITE_JOB, "", app.clock())
    return _next_night(app.clock())


async def rewrite(app: App, _job: Job) -> None:
    """A job of its own, so that its retries take no more backups, and a failed backup does not hold it up."""
    async with app.db.read() as conn:
        erased, rewritten = (await state.counts(conn))[state.Counter.ERASURES], await state.get(conn, REWRITTEN) or 0
    if erased != rewritten:
        await app.db.rewrite()
        async with app.db.write() as conn:
            await state.put(conn, REWRITTEN, erased)


async def tidy(app: App) -> None:
    """The part that every process does, since each may have a data folder of its own."""
    for recent in (app.answers, app.found_songs, app.discoveries):
        recent.expire(app.clock())
    await erasures.reconcile(app.db, app.settings.data_dir)
    async with app.db.read() as conn:
        job = await jobs.get(conn, NIGHTLY_JOB, "")
    if job is None:
        async with app.db.write() as conn:
            await jobs.schedule(conn, NIGHTLY_JOB, "", _next_night(app.clock()))
    elif job.due_at > app.clock() and not job.failures:  # while no new backup can be taken, the old ones stay
        await asyncio.to_thread(backups.expire, app.settings)


async def _give_memory_back() -> None:
    """glibc keeps what each thread has freed, such as a replaced model, until it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        await asyncio.to_thread(trim, 0)


def _next_night(now: datetime) -> datetime:
    tonight = now.astimezone().replace(hour=QUIET_HOUR, minute=0, second=0, microsecond=0)
    return tonight if tonight > now else tonight + timedelta(days=1)
