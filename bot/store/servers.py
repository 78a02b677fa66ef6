"""The options that a server's managers set."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.sql import upsert
from bot.store.tables.servers import servers


async def announcement_channel(conn: AsyncConnection, guild: int) -> int | None:
    channel: int | None = await conn.scalar(select(servers.c.announcement_channel).where(servers.c.guild == guild))
    return channel


async def set_announcement_channel(conn: AsyncConnection, guild: int, channel: int | None) -> None:
    await upsert(conn, servers, [{"guild": guild, "announcement_channel": channel}])
