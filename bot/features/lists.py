"""Remembering the lists that were shown, so that their controls keep working."""

from collections.abc import Sequence

from bot.errors import UserError
from bot.features.app import App
from bot.features.askers import Asker
from bot.store import entries, shown_lists
from bot.store.songs import Song


async def remember(app: App, asker: Asker, name: str, listed: Sequence[Song]) -> int:
    """`name` may become a playlist's name, so it must identify nobody."""
    async with app.db.write() as conn:
        return await shown_lists.add(conn, asker.id, name, entries.pack(listed), app.clock())


async def recall(app: App, asker: Asker, shown: int) -> tuple[str, list[Song]]:
    """A list's name, and those of its songs that the asker may still see."""
    async with app.db.read() as conn:
        stored = await shown_lists.get(conn, shown)
        if stored is None:
            raise UserError("That list has expired. Run the command again.")
        return stored.name, await entries.unpack(conn, stored.songs, asker.audience)
