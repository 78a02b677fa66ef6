"""The times at which members had recording paused."""

from datetime import datetime

from sqlalchemy import select, update

from bot.db.database import Connection
from bot.db.statements import upsert
from bot.db.tables.integrations import pauses


async def mark(conn: Connection, member: int, paused: bool, now: datetime) -> None:
    """Begin or end a pause. Doing either twice changes nothing."""
    lasting = (pauses.c.member == member) & pauses.c.until.is_(None)
    if not paused:
        await conn.execute(update(pauses).where(lasting).values(until=now))
    elif await conn.scalar(select(pauses.c.since).where(lasting)) is None:
        await upsert(conn, pauses, [{"member": member, "since": now, "until": None}])


async def of(conn: Connection, member: int) -> list[tuple[datetime, datetime | None]]:
    rows = await conn.execute(select(pauses.c.since, pauses.c.until).where(pauses.c.member == member))
    return [(row.since, row.until) for row in rows]
