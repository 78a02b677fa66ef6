"""Counts and lists of plays. What a member has blocked stays out of all of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, exists, func, select

from bot.clock import from_ms
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import plays, songs
from bot.members.sql.opinions import not_blocked


@dataclass(frozen=True)
class StoredPlay:
    song: int
    ended_at: datetime
    played_ms: int | None
    skipped: bool | None


def kept() -> ColumnElement[bool]:
    """A condition on `plays`: the plays that count as listening."""
    return plays.c.skipped.is_not(True) & not_blocked()


async def recent(conn: Connection, member: int, limit: int) -> list[StoredPlay]:
    query = (
        select(plays.c.song, plays.c.ended_ms, plays.c.played_ms, plays.c.skipped)
        .where(plays.c.member == member, not_blocked())
        .order_by(plays.c.ended_ms.desc(), plays.c.id.desc())
    )
    rows = await conn.execute(query.limit(limit))
    return [StoredPlay(song, from_ms(ended), played, skipped) for song, ended, played, skipped in rows]


async def count(conn: Connection, member: int, up_to: int | None = None) -> int:
    theirs = select(plays.c.id).where(plays.c.member == member).limit(up_to)
    return await conn.scalar(select(func.count()).select_from(theirs.subquery())) or 0


async def times_played(conn: Connection, member: int, song: int, until_ms: int) -> int:
    earlier = (plays.c.member == member, plays.c.song == song, plays.c.ended_ms <= until_ms, kept())
    return await conn.scalar(select(func.count()).where(*earlier)) or 0


async def played_by(conn: Connection, member: int, candidates: Iterable[int]) -> set[int]:
    played = exists().where(plays.c.song == songs.c.id, plays.c.member == member)
    return set(await conn.scalars(select(songs.c.id).where(among(songs.c.id, candidates), played)))
