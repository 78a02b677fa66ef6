"""Who has played a song or an artist. As in all statistics, skips and blocks do not count."""

from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, exists, func, select

from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import plays, songs
from bot.history.sql import shared_accounts
from bot.members.sql.opinions import not_blocked


async def of_song(
    conn: Connection, audience: Collection[int], song: int, guild: int | None = None
) -> list[tuple[int, str, int]]:
    return await _fans(conn, audience, guild, plays.c.song == song)


async def of_artist(
    conn: Connection, audience: Collection[int], key: str, guild: int | None = None
) -> list[tuple[int, str, int]]:
    return await _fans(conn, audience, guild, plays.c.song.in_(select(songs.c.id).where(songs.c.artist_key == key)))


async def one_song_of_each(conn: Connection, audience: Iterable[int], artists: Iterable[str]) -> list[int]:
    """For those of the artists, given by key, whom the audience has played."""
    played = exists().where(plays.c.song == songs.c.id, among(plays.c.member + 0, audience))
    query = select(func.min(songs.c.id)).where(among(songs.c.artist_key, artists), played)
    return sorted(await conn.scalars(query.group_by(songs.c.artist_key)))


async def _fans(
    conn: Connection, audience: Collection[int], guild: int | None, chosen: ColumnElement[bool]
) -> list[tuple[int, str, int]]:
    """Each member, the artist as one of the songs spells it, and their plays of them all; most plays first."""
    listener = plays.c.member + 0  # hides the column from its index, or each song would probe for every member
    by_song = (
        select(plays.c.member, plays.c.song, func.count().label("plays"))
        .where(chosen, plays.c.skipped.is_not(True), await shared_accounts.counted(conn, audience, guild))
        .group_by(plays.c.song, plays.c.member)
        .having(among(listener, audience), not_blocked())  # once for each member and song, not each play
        .subquery()
    )
    total = func.sum(by_song.c.plays)
    query = select(by_song.c.member, func.min(songs.c.artist), total).join(songs, songs.c.id == by_song.c.song)
    rows = await conn.execute(query.group_by(by_song.c.member).order_by(total.desc(), by_song.c.member))
    return [(member, artist, int(times)) for member, artist, times in rows]
