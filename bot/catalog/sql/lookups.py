"""Which members' songs to ask outside services about."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import func, literal, select, union_all

from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.members import members, opinions
from bot.db.tables.music import playlist_songs, playlists, plays


class MemberState(NamedTuple):
    revision: int
    started: bool
    playlist: int  # the id of their latest, or 0
    last_played_ms: int  # or 0


async def member_states(conn: Connection) -> dict[int, MemberState]:
    playlist = select(func.max(playlists.c.id)).where(playlists.c.member == members.c.id).scalar_subquery()
    played = select(func.max(plays.c.ended_ms)).where(plays.c.member == members.c.id).scalar_subquery()
    columns = (
        members.c.revision,
        members.c.started_at.is_not(None),
        func.coalesce(playlist, 0),
        func.coalesce(played, 0),
    )
    return {member: MemberState(*rest) for member, *rest in await conn.execute(select(members.c.id, *columns))}


async def play_counts(conn: Connection, wanted: Collection[int]) -> dict[int, int]:
    count = select(func.count()).where(plays.c.member == members.c.id).scalar_subquery()
    rows = await conn.execute(select(members.c.id, count).where(among(members.c.id, wanted)))
    return dict(rows.all())


async def songs_of(conn: Connection, member: int, limit: int) -> list[int]:
    """The songs that a member has played, listed or rated, the most played first."""
    held = union_all(
        select(plays.c.song, func.count().label("plays")).where(plays.c.member == member).group_by(plays.c.song),
        select(playlist_songs.c.song, literal(1)).join(playlists).where(playlists.c.member == member),
        select(opinions.c.song, literal(1)).where(opinions.c.member == member),
    ).subquery()
    query = select(held.c.song).group_by(held.c.song).order_by(func.sum(held.c.plays).desc(), held.c.song)
    return list(await conn.scalars(query.limit(limit)))


async def last_play(conn: Connection) -> int:
    return await conn.scalar(select(func.max(plays.c.id))) or 0


async def played_after(conn: Connection, play: int, limit: int) -> dict[int, list[int]]:
    """By member, the songs of the latest `limit` plays that were stored after this one."""
    query = select(plays.c.member, plays.c.song).where(plays.c.id > play).order_by(plays.c.id.desc()).limit(limit)
    found = defaultdict(list)
    for member, song in await conn.execute(query):
        found[member].append(song)
    return found
