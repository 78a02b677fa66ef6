"""Keeping two bots from doing the same work on one database. The locks go when their process does."""

import sqlite3
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from sqlalchemy import URL, func, select
from sqlalchemy.exc import DBAPIError

from bot.errors import UserError
from bot.store.database import Database, lock_number, sqlite_file


@asynccontextmanager
async def sole_bot(url: URL, refusal: str, shards: Iterable[int] = ()) -> AsyncIterator[None]:
    """Hold a SQLite file, or these shards of a PostgreSQL database, against any other bot."""
    if file := sqlite_file(url):
        # An empty database of its own is a file lock that works on every system.
        with closing(sqlite3.connect(Path(f"{file.resolve()}.lock"), timeout=0)) as lock:
            try:
                lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                raise UserError(refusal) if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else error from None
            yield
        return
    async with Database(url) as db:
        conn = await db.engine.execution_options(isolation_level="AUTOCOMMIT").connect()
        try:
            for shard in shards:
                if not await conn.scalar(select(func.pg_try_advisory_lock(lock_number(f"shard {shard}")))):
                    raise UserError(refusal)
            yield
        finally:
            with suppress(DBAPIError):  # the server may have been restarted meanwhile
                await conn.close()
