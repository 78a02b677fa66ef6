"""The weekly notice of songs that a member has begun to skip. It is on for as long as its job exists."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.app import App
from bot.members.context import RequestContext
from bot.members.sql import choices, members, opinions
from bot.ops.sql import jobs
from bot.ops.sql.jobs import Job
from bot.skips import sql
from bot.skips.reports import Tired, tired_of

JOB = "skip notice"
WEEK = timedelta(days=7)
NEWS_LASTS = timedelta(days=30)  # since the last skip, so that importing an old history sends no notice
MOST_SONGS = 10


@dataclass(frozen=True)
class Notice:
    member: int
    tired: list[Tired]
    more: int  # songs left for the next notice


Deliver = Callable[[Notice], Awaitable[bool]]  # says whether the member takes direct messages


async def next_notice(app: App, member: int) -> datetime | None:
    async with app.db.read() as conn:
        job = await jobs.get(conn, JOB, str(member))
    return job.due_at if job else None


async def switch_on(app: App, ctx: RequestContext) -> None:
    async with app.db.write() as conn:
        if await jobs.get(conn, JOB, str(ctx.id)) is None:
            await jobs.schedule(conn, JOB, str(ctx.id), app.clock() + WEEK, ctx.id)
        await choices.note(conn, [ctx.id], f"{JOB} {ctx.id}", app.clock())


async def switch_off(app: App, member: int) -> None:
    async with app.db.write() as conn:
        await jobs.cancel(conn, JOB, str(member))
        await choices.note(conn, [member], f"{JOB} {member}", app.clock())


async def send(app: App, deliver: Deliver, job: Job) -> datetime | None:
    """Send the newly tired songs, if any. Returns when to run again, or None if direct messages are closed."""
    assert job.member is not None
    member, now = job.member, app.clock()
    tired = await tired_of(app, member)
    async with app.db.read() as conn:
        withdrawn = not await members.guilds(conn, member)
        told = await sql.noticed(conn, member)
        dealt_with = (await opinions.of(conn, [member])).disliked | await opinions.resting(conn, [member], now + WEEK)
    fresh = [each for each in tired if now - each.streak.last_skip_at <= NEWS_LASTS and not withdrawn]
    news = [each for each in fresh if each.song.id not in told and each.song.id not in dealt_with]
    named = news[:MOST_SONGS]
    if named and not await deliver(Notice(member, named, len(news) - len(named))):
        return None
    async with app.db.write() as conn:
        if await members.get(conn, member):  # not erased meanwhile
            still_tired = told & {each.song.id for each in tired}
            await sql.set_noticed(conn, member, still_tired | {each.song.id for each in named})
    return now + WEEK
