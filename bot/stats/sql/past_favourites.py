"""Songs that a member once played often."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select

from bot.clock import DAY_MS, from_ms, to_ms
from bot.db.database import Connection
from bot.db.tables.music import plays
from bot.stats.sql.scopes import KEPT, Scope, for_grouping


class PastFavourite(NamedTuple):
    song: int
    plays: int  # that were not skipped
    days: int  # on which there was such a play
    first_at: datetime
    last_at: datetime  # of any play


async def unplayed_since(
    conn: Connection, member: int, since: datetime, fewest_plays: int, kept_share: float
) -> list[PastFavourite]:
    """Unblocked songs with no play since then, which were kept so many times, and in that share of their plays."""
    kept, last = func.count().filter(KEPT), func.max(plays.c.ended_ms)
    days = func.count((plays.c.ended_ms // DAY_MS).distinct()).filter(KEPT)
    query = (
        select(plays.c.song, kept, days, func.min(plays.c.ended_ms), last)
        .where(await for_grouping(conn, Scope([member])))
        .group_by(plays.c.song, plays.c.member)
        .having(kept >= fewest_plays, kept >= kept_share * func.count(), last < to_ms(since))
        .order_by(func.min(plays.c.id))
    )
    rows = await conn.execute(query)
    return [PastFavourite(song, times, days, from_ms(first), from_ms(last)) for song, times, days, first, last in rows]
