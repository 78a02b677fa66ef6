"""The tracker's stored state."""

from collections.abc import Iterable

from sqlalchemy import bindparam, delete, exists, select

from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.members import listening, members, memberships

_RECORDED = (
    select(members.c.id, listening.c.state)
    .outerjoin(listening)
    .where(among(members.c.id, bindparam("candidates")), ~members.c.paused)
    .where(exists().where(memberships.c.member == members.c.id))
)


async def recorded(conn: Connection, candidates: Iterable[int]) -> dict[int, str | None]:
    """The state of each of these members who may be recorded: visible on some server, and not paused."""
    rows = await conn.execute(_RECORDED, {"candidates": list(candidates)})
    return {member: state for member, state in rows}  # noqa: C416


async def save(conn: Connection, states: dict[int, str]) -> None:
    await upsert(conn, listening, [{"member": member, "state": state} for member, state in states.items()])


async def clear(conn: Connection, stopped: Iterable[int]) -> None:
    await conn.execute(delete(listening).where(among(listening.c.member, stopped)))
