"""Where and when a server's weekly posts go, and whom they may name."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select, update

from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.members import members
from bot.db.tables.servers import weekly_posts
from bot.playlists.recipes import Every, Timing, Weekday


class WeeklyPost(NamedTuple):
    channel: int | None  # none when it is off
    timing: Timing


async def get(conn: Connection, guild: int, kind: str) -> WeeklyPost | None:
    query = select(weekly_posts).where(*_row(guild, kind))
    row = (await conn.execute(query)).first()
    return (
        None if row is None else WeeklyPost(row.channel, Timing(Every.WEEK, row.hour, Weekday(row.weekday), row.zone))
    )


async def save(conn: Connection, guild: int, kind: str, post: WeeklyPost) -> None:
    when = {"weekday": int(post.timing.weekday), "hour": post.timing.hour, "zone": post.timing.zone}
    await upsert(conn, weekly_posts, [{"guild": guild, "kind": kind, "channel": post.channel, **when}])


async def last_mix(conn: Connection, guild: int, kind: str) -> list[int]:
    return await conn.scalar(select(weekly_posts.c.last_mix).where(*_row(guild, kind))) or []


async def set_last_mix(conn: Connection, guild: int, kind: str, songs: list[int]) -> None:
    await conn.execute(update(weekly_posts).where(*_row(guild, kind)).values(last_mix=songs))


async def public_members(conn: Connection, audience: Iterable[int]) -> frozenset[int]:
    return frozenset(
        await conn.scalars(select(members.c.id).where(among(members.c.id, audience), members.c.public_answers))
    )


async def usual_service(conn: Connection, audience: Iterable[int]) -> str | None:
    """The music service that most of the public members use."""
    query = select(members.c.music_service).where(among(members.c.id, audience), members.c.public_answers)
    query = query.group_by(members.c.music_service).order_by(func.count().desc(), func.min(members.c.id))
    service: str | None = await conn.scalar(query.limit(1))
    return service


def _row(guild: int, kind: str) -> tuple[ColumnElement[bool], ...]:
    return weekly_posts.c.guild == guild, weekly_posts.c.kind == kind
