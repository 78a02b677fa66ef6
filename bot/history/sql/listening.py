"""The presence tracker's stored state, and who may be recorded."""

from collections.abc import Iterable

import polars as pl
from msgspec import Struct
from sqlalchemy import BigInteger, delete, exists, func, select, type_coerce

from bot.db import bulk
from bot.db.database import Connection
from bot.db.statements import among, insert
from bot.db.tables.integrations import pauses
from bot.db.tables.members import listening, members, memberships


class Recorded(Struct, gc=False):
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
    ids, *fields = await bulk.columns(conn, query)
    return dict(zip(ids, map(Recorded, *fields), strict=True))


async def save(conn: Connection, states: dict[int, str]) -> None:
    statement = insert(conn, listening)
    replacing = statement.on_conflict_do_update(index_elements=["member"], set_={"state": statement.excluded.state})
    await bulk.insert(conn, replacing, pl.DataFrame({"member": list(states), "state": list(states.values())}))


async def clear(conn: Connection, stopped: Iterable[int]) -> None:
    await conn.execute(delete(listening).where(among(listening.c.member, stopped)))
