"""Whatever reports plays or playlists: a member's presence, one imported file, one linked account."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

import polars as pl
from sqlalchemy import delete, exists, func, insert, or_, select, update

from bot.catalog.sql import aliases as aliases_sql
from bot.catalog.sql import facts
from bot.clock import to_ms
from bot.db import bulk, state
from bot.db.batching import Batcher
from bot.db.database import Connection, Database
from bot.db.statements import among
from bot.db.tables import music
from bot.db.tables.members import opinions
from bot.db.tables.music import aliases, origins, playlist_songs, reports, songs
from bot.db.tables.playlists import shown_lists
from bot.history.sources import Source
from bot.history.sql import plays
from bot.members.sql import members
from bot.playlists.sql import imported_playlists
from bot.playlists.sql import shown_lists as shown_lists_sql
from bot.recommend import sql as requests_sql

USUAL_PLAYLIST_LENGTH = 50


@dataclass(frozen=True)
class Origin:
    id: int
    member: int | None  # None for the operator's catalogs
    source: str
    name: str
    created_at: datetime
    digest: str | None = None
    finished: bool = True


async def named(conn: Connection, source: Source, listeners: Iterable[int]) -> dict[tuple[int, str], int]:
    """The members' origins of a live source, by member and player name."""
    query = select(origins.c.member, origins.c.name, origins.c.id).where(
        among(origins.c.member, listeners), origins.c.source == source, origins.c.finished
    )
    found = await bulk.columns(conn, query)
    return {(member, name): origin for member, name, origin in zip(*found, strict=True)}


async def ensure_named(
    conn: Connection, source: Source, wanted: set[tuple[int, str]], now: datetime
) -> dict[tuple[int, str], int]:
    """`named`, after making the origins that are missing."""
    found = await named(conn, source, {member for member, _ in wanted})
    if missing := wanted - found.keys():
        rows = pl.DataFrame(sorted(missing), ["member", "name"], orient="row")
        await bulk.append(conn, origins, rows.with_columns(source=pl.lit(source), created_at=to_ms(now), finished=True))
        found |= await named(conn, source, {member for member, _ in missing})
    return found


async def create(
    conn: Connection, member: int | None, source: str, name: str, now: datetime, digest: str | None = None
) -> int:
    """A new origin. One with a digest is a file, and is unfinished until `finish`."""
    values = {"member": member, "source": source, "name": name, "created_at": now, "digest": digest}
    statement = insert(origins).values(**values, finished=digest is None).returning(origins.c.id)
    origin: int = (await conn.execute(statement)).scalar_one()
    return origin


async def finish(conn: Connection, origin: int) -> None:
    await conn.execute(update(origins).where(origins.c.id == origin).values(finished=True))


async def get(conn: Connection, origin: int) -> Origin | None:
    row = (await conn.execute(select(origins).where(origins.c.id == origin))).first()
    return None if row is None else Origin(*row)


async def of(conn: Connection, member: int | None) -> list[Origin]:
    """The member's origins, or the operator's for None. Oldest first."""
    query = select(origins).where(origins.c.member == member).order_by(origins.c.id)
    return [Origin(*row) for row in await conn.execute(query)]


async def size(conn: Connection, origin: int) -> int:
    """How many plays, playlist rows, catalog songs or artists the origin vouches for."""
    listed = music.playlists.join(playlist_songs)
    for table in (reports, listed, music.catalog_songs, music.artist_genres):
        owner = music.playlists if table is listed else table
        if count := await conn.scalar(select(func.count()).select_from(table).where(owner.c.origin == origin)):
            return count
    return 0


async def withdraw(conn: Connection, origin: int, limit: int | None = None) -> bool:
    """Take back about `limit` rows of each kind that the origin brought. Returns whether any are left."""
    reported = list(await conn.scalars(select(reports.c.play).where(reports.c.origin == origin).limit(limit)))
    await conn.execute(delete(reports).where(reports.c.origin == origin, among(reports.c.play, reported)))
    if changed := await plays.settle(conn, reported):
        await members.touch(conn, *changed)
    await imported_playlists.withdraw(conn, origin, limit and limit // USUAL_PLAYLIST_LENGTH + 1)
    await facts.release(conn, origin, limit)
    held = (exists().where(table.c.origin == origin) for table in (reports, music.playlists, music.catalog_songs))
    if await conn.scalar(select(or_(*held))):
        return True
    await forget_requests(conn, [origin])
    return await aliases_sql.remove(conn, aliases.c.origin == origin, limit=limit) == limit


async def undo(conn: Connection, origin: int) -> None:
    """Remove the origin and what it alone brought, at once. Follow with `remove_unused_songs`."""
    await withdraw(conn, origin)
    # A list may be named after an artist or a genre that only this origin gave.
    owner = select(origins.c.member).where(origins.c.id == origin).scalar_subquery()
    await conn.execute(update(shown_lists).where(shown_lists.c.member == owner).values(name=shown_lists_sql.UNNAMED))
    await conn.execute(delete(origins).where(origins.c.id == origin))
    await state.bump(conn, state.Counter.CATALOG)
    await state.bump(conn, state.Counter.ERASURES)


async def undo_in_batches(db: Database, origin: int) -> None:
    """`undo` and `remove_unused_songs`, in short transactions."""
    pace = Batcher()
    while True:
        async with db.write() as conn:
            await conn.execute(update(origins).where(origins.c.id == origin).values(finished=False))
            if not await withdraw(conn, origin, pace.size):
                await undo(conn, origin)
                break
        pace.resize()
    pace = Batcher()
    while True:
        async with db.write() as conn:
            if await remove_unused_songs(conn, pace.size) < pace.size:
                return
        pace.resize()


async def forget_requests(conn: Connection, going: Collection[int]) -> None:
    """Before these origins go: delete anyone's requests for their songs and artists, and lists' names made of those."""
    await requests_sql.forget_naming(conn, going)
    await shown_lists_sql.forget_naming(conn, going)


async def forget_restored_names(conn: Connection, member: int, ids: Iterable[int]) -> None:
    """Remove the names that an export brought for the member's likes or blocks of these songs."""
    its = select(origins.c.id).where(origins.c.member == member, origins.c.source == Source.CHOICES)
    origin = await conn.scalar(its)
    if origin and await aliases_sql.remove(conn, aliases.c.origin == origin, among(aliases.c.song, ids)):
        await aliases_sql.drop_unused_names(conn, origin)
        await members.touch(conn, member)
        await state.bump(conn, state.Counter.CATALOG)


async def remove_unused_songs(conn: Connection, limit: int | None = None) -> int:
    """Delete up to `limit` songs that are not public, and that no member has named, played, liked or blocked."""
    named = exists().where(aliases.c.song == songs.c.id, aliases.c.member.is_not(None))
    held = (exists().where(table.c.song == songs.c.id) for table in (music.plays, opinions))
    unused = select(songs.c.id).where(~or_(songs.c.public, named, *held)).limit(limit)
    removed = (await conn.execute(delete(songs).where(songs.c.id.in_(unused)))).rowcount
    if removed:
        for origin in await of(conn, None):
            if origin.source in (Source.SERVICE, Source.CORRECTIONS):
                await aliases_sql.drop_unused_names(conn, origin.id)
        await state.bump(conn, state.Counter.CATALOG)
    return removed
