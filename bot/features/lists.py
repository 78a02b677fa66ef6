"""Remembering the lists that were shown, so that their controls keep working."""

import secrets
from collections.abc import Sequence

from bot.errors import UserError
from bot.features.app import App
from bot.features.askers import Asker
from bot.store import entries, members, shown_lists
from bot.store.songs import Song


def new_id() -> int:
    """Needs no database, so that a list can be shown before it is stored."""
    return secrets.randbits(62)


async def remember(app: App, asker: Asker, shown: int, name: str, listed: Sequence[Song]) -> None:
    """`name` may become a playlist's name, so it must identify nobody."""
    async with app.db.write() as conn:
        if await members.get(conn, asker.id):  # not erased meanwhile
            await shown_lists.add(conn, shown, asker.id, name, entries.pack(listed), app.clock())


async def recall(app: App, asker: Asker, shown: int) -> tuple[str, list[Song]]:
    """A list's name, and those of its songs that the asker may still see."""
    async with app.db.write() as conn:  # to queue behind a `remember` that is still waiting for its turn
        stored = await shown_lists.get(conn, shown)
    if stored is None:
        raise UserError("That list has expired. Run the command again.")
    async with app.db.read() as conn:
        return stored.name, await entries.unpack(conn, stored.songs, asker.audience)
