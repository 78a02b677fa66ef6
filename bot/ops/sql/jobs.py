"""Background work, kept as rows so that it survives a restart."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, select, update

from bot.db.database import Connection
from bot.db.statements import upsert
from bot.db.tables.service import jobs


@dataclass(frozen=True)
class Job:
    kind: str
    key: str
    member: int | None  # the job goes when this member is erased
    due_at: datetime
    failures: int


async def schedule(conn: Connection, kind: str, key: str, due_at: datetime, member: int | None = None) -> None:
    await upsert(conn, jobs, [{"kind": kind, "key": key, "member": member, "due_at": due_at, "failures": 0}])


async def cancel(conn: Connection, kind: str, key: str) -> None:
    await conn.execute(delete(jobs).where(jobs.c.kind == kind, jobs.c.key == key))


async def get(conn: Connection, kind: str, key: str) -> Job | None:
    row = (await conn.execute(select(jobs).where(jobs.c.kind == kind, jobs.c.key == key))).first()
    return None if row is None else Job(*row)


async def due(conn: Connection, kind: str, now: datetime, limit: int = 100) -> list[Job]:
    query = select(jobs).where(jobs.c.kind == kind, jobs.c.due_at <= now).order_by(jobs.c.due_at).limit(limit)
    return [Job(*row) for row in await conn.execute(query)]


async def finish(conn: Connection, job: Job, again_at: datetime | None, failures: int = 0) -> None:
    """Move the job on or drop it, unless it was rescheduled or cancelled while it ran."""
    unchanged = (jobs.c.kind == job.kind, jobs.c.key == job.key, jobs.c.due_at == job.due_at)
    if again_at is None:
        await conn.execute(delete(jobs).where(*unchanged))
    else:
        await conn.execute(update(jobs).where(*unchanged).values(due_at=again_at, failures=failures))
