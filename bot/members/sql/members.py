"""Members, their consent, and the servers where they are visible."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, select, update

from bot.db import state
from bot.db.database import Connection
from bot.db.statements import among, insert
from bot.db.tables.members import members, memberships

LOCAL_LISTENER = 0  # whom the command line acts for without --member


@dataclass(frozen=True)
class Member:
    id: int
    started_at: datetime | None = None
    paused: bool = False
    timezone: str = "UTC"
    mood_weights: dict[str, float] | None = None
    revision: int = 0
    other_players: bool | None = None  # whether statuses other than Spotify's are recorded; None until they are asked
    music_service: str = "spotify"
    public_answers: bool = False


async def get(conn: Connection, member: int) -> Member | None:
    row = (await conn.execute(select(members).where(members.c.id == member))).first()
    return None if row is None else Member(*row)


async def is_recorded(conn: Connection, member: int) -> bool:
    """False once the member has paused, or has withdrawn from every server."""
    stored = await get(conn, member)
    return stored is not None and not stored.paused and bool(stored.started_at is None or await guilds(conn, member))


async def paused(conn: Connection, candidates: Iterable[int]) -> set[int]:
    return set(await conn.scalars(select(members.c.id).where(among(members.c.id, candidates), members.c.paused)))


async def ensure(conn: Connection, member: int) -> None:
    """Make room for a history, without consent to show it."""
    await conn.execute(insert(conn, members).values(id=member).on_conflict_do_nothing())


async def change(conn: Connection, member: int, **values: Any) -> None:
    await conn.execute(update(members).where(members.c.id == member).values(**values))


async def touch(conn: Connection, *changed: int) -> None:
    """Have every process reload these members' histories. Call it for any change other than a new live play."""
    revision = await state.bump(conn, state.Counter.MEMBERS)
    await conn.execute(update(members).where(among(members.c.id, changed)).values(revision=revision))


async def remove(conn: Connection, member: int) -> None:
    """Delete the member and, by cascade, every row that is theirs."""
    await conn.execute(delete(members).where(members.c.id == member))
    await state.bump(conn, state.Counter.MEMBERS)


async def show(conn: Connection, member: int, guild: int) -> None:
    await conn.execute(insert(conn, memberships).values(guild=guild, member=member).on_conflict_do_nothing())


async def hide(conn: Connection, guild: int, hidden: Iterable[int]) -> None:
    await conn.execute(delete(memberships).where(memberships.c.guild == guild, among(memberships.c.member, hidden)))


async def visible(conn: Connection, guild: int) -> frozenset[int]:
    return frozenset(await conn.scalars(select(memberships.c.member).where(memberships.c.guild == guild)))


async def guilds(conn: Connection, member: int | None = None) -> frozenset[int]:
    """The servers where the member is visible, or where anyone is."""
    query = select(memberships.c.guild).distinct()
    return frozenset(await conn.scalars(query if member is None else query.where(memberships.c.member == member)))


async def audience(conn: Connection, member: int) -> frozenset[int]:
    """The member, and everyone who is visible on a server where the member is."""
    theirs = select(memberships.c.guild).where(memberships.c.member == member)
    return frozenset(await conn.scalars(select(memberships.c.member).where(memberships.c.guild.in_(theirs)))) | {member}
