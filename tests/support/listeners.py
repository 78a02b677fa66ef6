"""Members of the loopback Discord, who listen in real time."""

from sqlalchemy import select

from bot.clock import to_ms, wall_clock
from bot.store.tables.music import plays, songs
from tests.support.server import spotify_status

GUILD = 1 << 23
ANA, BEN, CAI = MEMBERS = (101, 102, 103)


def playing(title, position=0):
    return spotify_status("Foxglen", title, to_ms(wall_clock()) - position * 1000)


async def stored_titles(db, member):
    query = select(songs.c.title).join(plays).where(plays.c.member == member).order_by(plays.c.ended_ms, plays.c.id)
    async with db.read() as conn:
        return list(await conn.scalars(query))
