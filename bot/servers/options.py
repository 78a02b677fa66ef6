"""A server's own options. The front checks that the member may manage the server."""

from bot.app import App
from bot.servers.sql import options as sql


async def announcement_channel(app: App, guild: int) -> int | None:
    async with app.db.read() as conn:
        return await sql.announcement_channel(conn, guild)


async def announce_in(app: App, guild: int, channel: int | None) -> None:
    """With no channel, nothing is announced."""
    async with app.db.write() as conn:
        await sql.set_announcement_channel(conn, guild, channel)
