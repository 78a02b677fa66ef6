"""Lists of songs that were shown, kept for a while for the controls under them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, insert, select

from bot.catalog.sql.entries import Entry
from bot.db.database import Connection
from bot.db.tables.playlists import shown_lists

KEPT_FOR = timedelta(days=30)


@dataclass(frozen=True)
class ShownList:
    member: int
    name: str
    songs: list[Entry]


async def add(conn: Connection, shown: int, member: int, name: str, songs: Sequence[Entry], now: datetime) -> None:
    await conn.execute(delete(shown_lists).where(shown_lists.c.shown_at < now - KEPT_FOR))
    await conn.execute(insert(shown_lists).values(id=shown, member=member, name=name, songs=list(songs), shown_at=now))


async def get(conn: Connection, shown: int) -> ShownList | None:
    query = select(shown_lists.c.member, shown_lists.c.name, shown_lists.c.songs).where(shown_lists.c.id == shown)
    row = (await conn.execute(query)).first()
    return None if row is None else ShownList(*row)
