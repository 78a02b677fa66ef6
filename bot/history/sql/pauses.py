"""The times at which members had recording paused."""

from collections.abc import Iterable
from datetime import datetime

import polars as pl
from sqlalchemy import BigInteger, select, type_coerce, update

from bot.db import bulk
from bot.db.database import Connection
from bot.db.statements import among, upsert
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


async def spans(conn: Connection, members: Iterable[int]) -> pl.DataFrame:
    """The members' pauses, as columns member, since and until, in milliseconds. One that lasts has no `until`."""
    times = (type_coerce(column, BigInteger) for column in (pauses.c.since, pauses.c.until))
    query = select(pauses.c.member, *times).where(among(pauses.c.member, members))
    return await bulk.read(conn, query, dict.fromkeys(("member", "since", "until"), pl.Int64))
