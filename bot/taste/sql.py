"""The favourites that one member has to themselves."""

from collections.abc import Iterable

from sqlalchemy import exists, func, select

from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import plays
from bot.stats.sql.play_counts import kept


async def theirs_alone(
    conn: Connection, member: int, others: Iterable[int], fewest_plays: int, limit: int
) -> dict[int, int]:
    """The member's most played songs among those that none of the others has ever played, with their plays."""
    counted = (
        select(plays.c.song, func.count().label("plays"), func.min(plays.c.id).label("first"))
        .where(plays.c.member == member, kept())
        .group_by(plays.c.song)
        .having(func.count() >= fewest_plays)
        .subquery()
    )
    shared = exists().where(plays.c.song == counted.c.song, among(plays.c.member + 0, others))
    query = select(counted).where(~shared).order_by(counted.c.plays.desc(), counted.c.first).limit(limit)
    return {song: times for song, times, _ in await conn.execute(query)}


async def any_listening(conn: Connection, members: Iterable[int]) -> bool:
    return bool(await conn.scalar(select(exists().where(among(plays.c.member, members)))))
