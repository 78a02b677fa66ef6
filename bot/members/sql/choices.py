"""The times of members' choices, by which a restore tells the later of two."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import select

from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.choices import choices
from bot.db.tables.members import members


async def note(conn: Connection, choosers: Iterable[int], topic: str, now: datetime) -> None:
    """Record that these members have just chosen. `topic` is as in `bot.ops.sql.carry_over.CHOICES`."""
    stored = await conn.scalars(select(members.c.id).where(among(members.c.id, choosers)))
    await upsert(conn, choices, [{"member": member, "topic": topic, "made_at": now} for member in stored])


async def times(conn: Connection) -> dict[tuple[int, str], datetime]:
    """By member and topic."""
    return {(row.member, row.topic): row.made_at for row in await conn.execute(select(choices))}
