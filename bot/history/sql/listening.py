"""The presence tracker's stored state, and who may be recorded."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import BigInteger, delete, exists, func, select, type_coerce

from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.integrations import pauses
from bot.db.tables.members import listening, members, memberships


class Recorded(NamedTuple):
    state: str | None
    other_players: bool | None  # as in `Member`
    resumed_ms: int | None  # when their latest pause ended


async def recorded(conn: Connection, candidates: Iterable[int]) -> dict[int, Recorded]:
    """Those of the members who may be recorded: visible on some server, and not paused."""
    resumed = select(func.max(type_coerce(pauses.c.until, BigInteger))).where(pauses.c.member == members.c.id)
    query = (
        select(members.c.id, listening.c.state, members.c.other_players, resumed.scalar_subquery())
        .outerjoin_from(members, listening)
        .where(among(members.c.id, candidates), ~members.c.paused)
        .where(exists().where(memberships.c.member == members.c.id))
    )
    return {member: Recorded(*rest) for member, *rest in (await conn.execute(query)).all()}


async def save(conn: Connection, states: dict[int, str]) -> None:
    await upsert(conn, listening, [{"member": member, "state": state} for member, state in states.items()])


async def clear(conn: Connection, stopped: Iterable[int]) -> None:
    await conn.execute(delete(listening).where(among(listening.c.member, stopped)))
