"""Who has played a song or an artist. As in all statistics, skips and blocks do not count."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.opinions import not_blocked
from bot.store.sql import among
from bot.store.tables.music import plays, songs


async def of_song(conn: AsyncConnection, audience: Iterable[int], song: int) -> list[tuple[int, int, int]]:
    return await _counted(conn, audience, plays.c.song == song)


async def of_artist(conn: AsyncConnection, audience: Iterable[int], key: str) -> list[tuple[int, int, int]]:
    return await _counted(conn, audience, plays.c.song.in_(select(songs.c.id).where(songs.c.artist_key == key)))


async def one_song_of_each(conn: AsyncConnection, audience: Iterable[int], artists: Iterable[str]) -> list[int]:
    """For those of the artists, given by key, whom the audience has played."""
    played = exists().where(plays.c.song == songs.c.id, among(conn, plays.c.member + 0, audience))
    query = select(func.min(songs.c.id)).where(among(conn, songs.c.artist_key, artists), played)
    return sorted(await conn.scalars(query.group_by(songs.c.artist_key)))


async def _counted(
    conn: AsyncConnection, audience: Iterable[int], chosen: ColumnElement[bool]
) -> list[tuple[int, int, int]]:
    """Each member, one of the songs that they played, and their plays of them all; most plays first."""
    listener = plays.c.member + 0  # hides the column from its index, or each song would probe for every member
    by_song = (
        select(plays.c.member, plays.c.song, func.count().label("plays"))
        .where(chosen, plays.c.skipped.is_not(True))
        .group_by(plays.c.song, plays.c.member)
        .having(among(conn, listener, audience), not_blocked())  # once for each member and song, not for each play
        .subquery()
    )
    total = func.sum(by_song.c.plays)
    query = select(by_song.c.member, func.min(by_song.c.song), total).group_by(by_song.c.member)
    rows = await conn.execute(query.order_by(total.desc(), by_song.c.member))
    return [(member, song, int(times)) for member, song, times in rows]
