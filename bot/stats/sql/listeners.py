"""Who has played a song or an artist. As in all statistics, skips and blocks do not count."""

from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, exists, func, or_, select, tuple_

from bot.catalog.sql import joined
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import credits, plays
from bot.history.sql import shared_accounts
from bot.members.sql.opinions import not_blocked


async def of_song(conn: Connection, audience: Collection[int], song: int, guild: int | None = None) -> dict[int, int]:
    also = await joined.with_song(conn, audience, song)
    return await _fans(conn, audience, guild, or_(plays.c.song == song, *_plays_of(also)))


async def of_artist(conn: Connection, audience: Collection[int], key: int, guild: int | None = None) -> dict[int, int]:
    credited = select(credits.c.song, credits.c.member).where(credits.c.artist == key)
    also = await joined.with_artist(conn, audience, key)
    chosen = or_(tuple_(plays.c.song, plays.c.member).in_(credited), *_plays_of(also))
    return await _fans(conn, audience, guild, chosen)


async def one_song_of_each(conn: Connection, audience: Iterable[int], artists: Iterable[int]) -> list[int]:
    """For those of the artists, given by key, whom the audience has played."""
    played = exists().where(plays.c.song == credits.c.song, plays.c.member == credits.c.member)
    query = select(func.min(credits.c.song)).where(
        among(credits.c.artist, artists), among(credits.c.member + 0, audience)
    )
    return sorted(set(await conn.scalars(query.where(played).group_by(credits.c.artist))))


def _plays_of(held: Collection[tuple[int, int]]) -> list[ColumnElement[bool]]:
    """For songs, each with a member: a condition on `plays`, or none if there are no songs."""
    theirs = among(plays.c.song, {song for song, _ in held}) & tuple_(plays.c.song, plays.c.member).in_(held)
    return [theirs] if held else []


async def _fans(
    conn: Connection, audience: Collection[int], guild: int | None, chosen: ColumnElement[bool]
) -> dict[int, int]:
    """Each member's plays of the chosen songs, the most first."""
    listener = plays.c.member + 0  # hides the column from its index, or each song would probe for every member
    by_song = (
        select(plays.c.member, plays.c.song, func.count().label("plays"))
        .where(chosen, plays.c.skipped.is_not(True), await shared_accounts.counted(conn, audience, guild))
        .group_by(plays.c.song, plays.c.member)
        .having(among(listener, audience), not_blocked())  # once for each member and song, not each play
        .subquery()
    )
    total = func.sum(by_song.c.plays)
    query = select(by_song.c.member, total)
    rows = await conn.execute(query.group_by(by_song.c.member).order_by(total.desc(), by_song.c.member))
    return {member: int(times) for member, times in rows}
