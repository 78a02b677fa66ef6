"""Lists of songs that were shown, kept for a while for the controls under them."""

import re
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
LIKE, BY = " like ", " by "  # what stands before the artists, as in "Mix like Ivo, Rua"
_BEFORE_ARTISTS = re.compile(f"{LIKE}|{BY}")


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
    name = shown_lists.c.name
    rows = await conn.execute(select(shown_lists.c.id, name).where(name.contains(LIKE) | name.contains(BY)))
    keys = {row.id: names.mentioned(_BEFORE_ARTISTS.split(row.name, maxsplit=1)[-1]) for row in rows}
    lost = await artists.only_from(conn, origins, set().union(*keys.values()))
    naming = [number for number in keys if keys[number] & lost]
    await conn.execute(update(shown_lists).where(among(shown_lists.c.id, naming)).values(name=UNNAMED))
