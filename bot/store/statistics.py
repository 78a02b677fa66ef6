"""Counts and lists of plays. What a member has blocked stays out of all of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Subquery, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import from_ms, to_ms
from bot.store.opinions import not_blocked
from bot.store.sql import among
from bot.store.tables.music import plays, reports, songs


@dataclass(frozen=True)
class StoredPlay:
    song: int
    ended_at: datetime
    played_ms: int | None
    skipped: bool | None


def kept() -> ColumnElement[bool]:
    """A condition on `plays`: the plays that count as listening."""
    return plays.c.skipped.is_not(True) & not_blocked()


async def recent(conn: AsyncConnection, member: int, limit: int) -> list[StoredPlay]:
    query = (
        select(plays.c.song, plays.c.ended_ms, plays.c.played_ms, plays.c.skipped)
        .where(plays.c.member == member, not_blocked())
        .order_by(plays.c.ended_ms.desc(), plays.c.id.desc())
    )
    rows = await conn.execute(query.limit(limit))
    return [StoredPlay(song, from_ms(ended), played, skipped) for song, ended, played, skipped in rows]


async def count(conn: AsyncConnection, member: int, up_to: int | None = None) -> int:
    theirs = select(plays.c.id).where(plays.c.member == member).limit(up_to).subquery()
    return await conn.scalar(select(func.count()).select_from(theirs)) or 0


async def times_played(conn: AsyncConnection, member: int, song: int, but_listen: int) -> int:
    """Not counting the listen with this ref, which is stored already if it was ever paused."""
    under_way = exists().where(reports.c.play == plays.c.id, reports.c.ref == but_listen)
    return (
        await conn.scalar(select(func.count()).where(plays.c.member == member, plays.c.song == song, ~under_way)) or 0
    )


async def top_songs(
    conn: AsyncConnection, members: Iterable[int], since: datetime, limit: int
) -> list[tuple[int, int]]:
    counted = _plays_by_song(conn, members, since)
    query = select(counted).order_by(counted.c.plays.desc(), counted.c.song).limit(limit)
    return [(song, times) for song, times in await conn.execute(query)]


async def top_artists(
    conn: AsyncConnection, members: Iterable[int], since: datetime, limit: int
) -> list[tuple[str, int]]:
    counted = _plays_by_song(conn, members, since)
    total = func.sum(counted.c.plays)
    query = (
        select(func.min(songs.c.artist), total)
        .join_from(counted, songs, songs.c.id == counted.c.song)
        .group_by(songs.c.artist_key)
        .order_by(total.desc(), songs.c.artist_key)
    )
    return [(artist, int(times)) for artist, times in await conn.execute(query.limit(limit))]


async def played_by(conn: AsyncConnection, member: int, candidates: Iterable[int]) -> set[int]:
    played = exists().where(plays.c.song == songs.c.id, plays.c.member == member)
    return set(await conn.scalars(select(songs.c.id).where(among(conn, songs.c.id, candidates), played)))


def _plays_by_song(conn: AsyncConnection, members: Iterable[int], since: datetime) -> Subquery:
    return (
        select(plays.c.song, func.count().label("plays"))
        .where(among(conn, plays.c.member, members), plays.c.ended_ms >= to_ms(since), kept())
        .group_by(plays.c.song)
        .subquery()
    )
