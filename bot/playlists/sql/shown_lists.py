"""Lists of songs that were shown, kept for a while for the controls under them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, insert, select, update

from bot.catalog import names
from bot.catalog.sql import artists
from bot.catalog.sql.entries import Entry
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.playlists import shown_lists

KEPT_FOR = timedelta(days=30)
UNNAMED = "Saved songs"
BEFORE_ARTISTS = " like "  # as in "Mix like Ivo, Rua"


@dataclass(frozen=True)
class ShownList:
    member: int
    name: str
    songs: list[Entry]


async def expire(conn: Connection, now: datetime) -> None:
    await conn.execute(delete(shown_lists).where(shown_lists.c.shown_at < now - KEPT_FOR))


async def add(conn: Connection, shown: int, member: int, name: str, songs: Sequence[Entry], now: datetime) -> None:
    await expire(conn, now)
    await conn.execute(insert(shown_lists).values(id=shown, member=member, name=name, songs=list(songs), shown_at=now))


async def get(conn: Connection, shown: int) -> ShownList | None:
    query = select(shown_lists.c.member, shown_lists.c.name, shown_lists.c.songs).where(shown_lists.c.id == shown)
    row = (await conn.execute(query)).first()
    return None if row is None else ShownList(*row)


async def forget_naming(conn: Connection, origins: Collection[int]) -> None:
    """Rename anyone's lists that are named after an artist whom only these origins gave."""
    query = select(shown_lists.c.id, shown_lists.c.name).where(shown_lists.c.name.contains(BEFORE_ARTISTS))
    keys = {row.id: names.mentioned(row.name.partition(BEFORE_ARTISTS)[2]) for row in await conn.execute(query)}
    lost = await artists.only_from(conn, origins, set().union(*keys.values()))
    naming = [number for number in keys if keys[number] & lost]
    await conn.execute(update(shown_lists).where(among(shown_lists.c.id, naming)).values(name=UNNAMED))
