"""Counters and small named values."""

import secrets
from enum import StrEnum
from typing import Any

from sqlalchemy import select

from bot.db.database import Connection
from bot.db.statements import insert, upsert
from bot.db.tables.service import counters, state


class Counter(StrEnum):
    """What every process compares with its model, to learn what others have changed."""

    SONGS = "songs"  # a song was added or changed; `songs.revision` says which
    MEMBERS = "members"  # a history changed by more than a live play; `members.revision` says whose
    CATALOG = "catalog"  # playlists or related songs changed, or songs were removed: a refit is due
    ERASURES = "erasures"  # a model fitted before must not stay on disk
    DATABASE = "database"  # a random number that tells this database from any other, a restored copy included


async def bump(conn: Connection, counter: Counter) -> int:
    first = insert(conn, counters).values(name=counter, value=1)
    statement = first.on_conflict_do_update(index_elements=["name"], set_={"value": counters.c.value + 1})
    value: int = (await conn.execute(statement.returning(counters.c.value))).scalar_one()
    return value


async def renew_identity(conn: Connection) -> None:
    await upsert(conn, counters, [{"name": Counter.DATABASE, "value": secrets.randbits(62)}])


async def counts(conn: Connection) -> dict[Counter, int]:
    stored = {row.name: row.value for row in await conn.execute(select(counters))}
    return {counter: stored.get(counter, 0) for counter in Counter}


async def get(conn: Connection, name: str) -> Any:
    return await conn.scalar(select(state.c.value).where(state.c.name == name))


async def put(conn: Connection, name: str, value: Any) -> None:
    await upsert(conn, state, [{"name": name, "value": value}])
