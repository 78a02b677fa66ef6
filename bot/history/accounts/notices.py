"""Telling a member that a linked account can no longer be read. The notice is a job, so it waits for Discord."""

from collections.abc import Awaitable, Callable

from bot.app import App
from bot.history.accounts.sync import job_key
from bot.history.sql import links
from bot.history.sql.links import Link
from bot.members.sql import members
from bot.ops.sql import jobs
from bot.ops.sql.jobs import Job

JOB = "link notice"


async def schedule(app: App, broken: Link) -> None:
    async with app.db.write() as conn:
        if await members.guilds(conn, broken.member):  # else they are erased, or not on Discord
            await jobs.schedule(conn, JOB, job_key(broken), app.clock(), broken.member)


async def send(app: App, tell: Callable[[Link], Awaitable[None]], job: Job) -> None:
    """Call `tell`, unless the account has been unlinked or has become readable meanwhile."""
    assert job.member is not None
    async with app.db.read() as conn:
        link = await links.get(conn, job.member, job.key.split()[0])
    if link and link.fault:
        await tell(link)
