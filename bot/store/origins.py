"""Whatever reports plays or playlists: a member's presence, one imported file, one linked account."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import members, plays, state
from bot.store.sources import Source
from bot.store.sql import among
from bot.store.tables.members import opinions
from bot.store.tables.music import origins, playlist_songs, playlists, reports, songs
from bot.store.tables.music import plays as play_rows


@dataclass(frozen=True)
class Origin:
    id: int
    member: int | None  # None for the operator's catalogs
    source: str
    name: str
    created_at: datetime
    digest: str | None = None
    finished: bool = True


@dataclass(frozen=True)
class Holdings:
    plays: int
    playlist_rows: int


async def for_presence(conn: AsyncConnection, listeners: Iterable[int], now: datetime) -> dict[int, int]:
    """Each member's presence origin, made on first need."""
    wanted = set(listeners)
    query = select(origins.c.member, origins.c.id).where(origins.c.source == Source.PRESENCE)
    found = {row.member: row.id for row in await conn.execute(query.where(among(conn, origins.c.member, wanted)))}
    if missing := wanted - found.keys():
        rows = [{"member": one, "source": Source.PRESENCE, "name": "Discord", "created_at": now} for one in missing]
        await conn.execute(insert(origins), rows)
        found |= await for_presence(conn, missing, now)
    return found


async def create(
    conn: AsyncConnection, member: int | None, source: str, name: str, now: datetime, digest: str | None = None
) -> int:
    """A new origin. One with a digest is a file, and is unfinished until `finish`."""
    values = {"member": member, "source": source, "name": name, "created_at": now, "digest": digest}
    statement = insert(origins).values(**values, finished=digest is None).returning(origins.c.id)
    origin: int = (await conn.execute(statement)).scalar_one()
    return origin


async def finish(conn: AsyncConnection, origin: int) -> None:
    await conn.execute(update(origins).where(origins.c.id == origin).values(finished=True))


async def get(conn: AsyncConnection, origin: int) -> Origin | None:
    row = (await conn.execute(select(origins).where(origins.c.id == origin))).first()
    return None if row is None else Origin(*row)


async def of(conn: AsyncConnection, member: int | None) -> list[Origin]:
    """The member's origins, or the operator's for None. Oldest first."""
    query = select(origins).where(origins.c.member == member).order_by(origins.c.id)
    return [Origin(*row) for row in await conn.execute(query)]


async def holdings(conn: AsyncConnection, origin: int) -> Holdings:
    played = select(func.count()).select_from(reports).where(reports.c.origin == origin)
    listed = select(func.count()).select_from(playlists.join(playlist_songs)).where(playlists.c.origin == origin)
    return Holdings(*(await conn.execute(select(played.scalar_subquery(), listed.scalar_subquery()))).one())


async def withdraw(conn: AsyncConnection, origin: Origin, limit: int | None = None) -> int:
    """Take back up to `limit` of the origin's reports. Returns how many there were."""
    reported = list(await conn.scalars(select(reports.c.play).where(reports.c.origin == origin.id).limit(limit)))
    await conn.execute(delete(reports).where(reports.c.origin == origin.id, among(conn, reports.c.play, reported)))
    if changed := await plays.settle(conn, reported):
        await members.touch(conn, *changed)
    return len(reported)


async def undo(conn: AsyncConnection, origin: int) -> None:
    """Remove the origin and what it alone brought. Follow with `remove_unused_songs`."""
    if stored := await get(conn, origin):
        await withdraw(conn, stored)
        await conn.execute(delete(origins).where(origins.c.id == origin))
        await state.bump(conn, state.Counter.CATALOG)


async def remove_unused_songs(conn: AsyncConnection, limit: int | None = None) -> int:
    """Delete up to `limit` songs that are not public and that no play, playlist or opinion refers to."""
    references = (exists().where(table.c.song == songs.c.id) for table in (play_rows, playlist_songs, opinions))
    unused = select(songs.c.id).where(~songs.c.public, *(~reference for reference in references)).limit(limit)
    removed = (await conn.execute(delete(songs).where(songs.c.id.in_(unused)))).rowcount
    if removed:
        await state.bump(conn, state.Counter.CATALOG)
    return removed
