"""Counts and lists of plays. What a member has blocked stays out of all of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam, exists, func, select

from bot.clock import from_ms, to_ms
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import plays, reports, songs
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


_RECENT = (
    select(plays.c.song, plays.c.ended_ms, plays.c.played_ms, plays.c.skipped)
    .where(plays.c.member == bindparam("member"), not_blocked())
    .order_by(plays.c.ended_ms.desc(), plays.c.id.desc())
    .limit(bindparam("limit"))
)
_COUNT = select(func.count()).select_from(
    select(plays.c.id).where(plays.c.member == bindparam("member")).limit(bindparam("limit")).subquery()
)
_TIMES_PLAYED = select(func.count()).where(
    plays.c.member == bindparam("member"),
    plays.c.song == bindparam("song"),
    ~exists().where(reports.c.play == plays.c.id, reports.c.ref == bindparam("listen")),
)
_BY_SONG = (
    select(plays.c.song, func.count().label("plays"))
    .where(among(plays.c.member, bindparam("members")), plays.c.ended_ms >= bindparam("since"), kept())
    .group_by(plays.c.song)
    .subquery()
)
_TOP_SONGS = select(_BY_SONG).order_by(_BY_SONG.c.plays.desc(), _BY_SONG.c.song).limit(bindparam("limit"))
_TOP_ARTISTS = (
    select(func.min(songs.c.artist), func.sum(_BY_SONG.c.plays))
    .join_from(_BY_SONG, songs, songs.c.id == _BY_SONG.c.song)
    .group_by(songs.c.artist_key)
    .order_by(func.sum(_BY_SONG.c.plays).desc(), songs.c.artist_key)
    .limit(bindparam("limit"))
)
_PLAYED_BY = select(songs.c.id).where(
    among(songs.c.id, bindparam("candidates")),
    exists().where(plays.c.song == songs.c.id, plays.c.member == bindparam("member")),
)


async def recent(conn: Connection, member: int, limit: int) -> list[StoredPlay]:
    rows = await conn.execute(_RECENT, {"member": member, "limit": limit})
    return [StoredPlay(song, from_ms(ended), played, skipped) for song, ended, played, skipped in rows]


async def count(conn: Connection, member: int, up_to: int = 2**31 - 1) -> int:
    return await conn.scalar(_COUNT, {"member": member, "limit": up_to}) or 0


async def times_played(conn: Connection, member: int, song: int, but_listen: int) -> int:
    """Not counting the listen with this ref, which is stored already if it was ever paused."""
    return await conn.scalar(_TIMES_PLAYED, {"member": member, "song": song, "listen": but_listen}) or 0


async def top_songs(conn: Connection, members: Iterable[int], since: datetime, limit: int) -> list[tuple[int, int]]:
    rows = await conn.execute(_TOP_SONGS, {"members": list(members), "since": to_ms(since), "limit": limit})
    return [(song, times) for song, times in rows]


async def top_artists(conn: Connection, members: Iterable[int], since: datetime, limit: int) -> list[tuple[str, int]]:
    rows = await conn.execute(_TOP_ARTISTS, {"members": list(members), "since": to_ms(since), "limit": limit})
    return [(artist, int(times)) for artist, times in rows]


async def played_by(conn: Connection, member: int, candidates: Iterable[int]) -> set[int]:
    return set(await conn.scalars(_PLAYED_BY, {"member": member, "candidates": list(candidates)}))
