"""Remembering the lists that were shown, so that their controls keep working."""

import secrets
from collections.abc import Sequence

from bot.app import App
from bot.catalog.sql import entries
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.members.sql import members
from bot.playlists.sql import shown_lists


async def remember(app: App, ctx: RequestContext, name: str, listed: Sequence[Song]) -> int:
    """Store a list, and return its id. `name` may become a playlist's name, so it must identify nobody."""
    shown = secrets.randbits(62)
    async with app.db.write() as conn:
        if await members.get(conn, ctx.id):  # not erased meanwhile
            await shown_lists.add(conn, shown, ctx.id, name, entries.pack(listed), app.clock())
    return shown


async def recall(app: App, ctx: RequestContext, shown: int) -> tuple[str, list[Song]]:
    """A list's name, and those of its songs that the member may still see."""
    async with app.db.read() as conn:
        if (stored := await shown_lists.get(conn, shown)) is None:
            raise UserError("That list has expired. Run the command again.")
        return stored.name, await entries.unpack(conn, stored.songs, ctx)
