"""The options that a server's managers set."""

from sqlalchemy import select

from bot.db.database import Connection
from bot.db.statements import upsert
from bot.db.tables.servers import servers


async def announcement_channel(conn: Connection, guild: int) -> int | None:
    channel: int | None = await conn.scalar(select(servers.c.announcement_channel).where(servers.c.guild == guild))
    return channel


async def set_announcement_channel(conn: Connection, guild: int, channel: int | None) -> None:
    await upsert(conn, servers, [{"guild": guild, "announcement_channel": channel}])
