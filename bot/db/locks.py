"""Keeping two bots from doing the same work on one database. The locks go when their process does."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import URL, func, select
from sqlalchemy.exc import DBAPIError

from bot.db.database import Database, lock_number, sqlite_file
from bot.errors import UserError

Retake = Callable[[], Awaitable[None]]


@asynccontextmanager
async def single_instance(url: URL, refusal: str, shards: Sequence[int] = ()) -> AsyncIterator[Retake]:
    """Hold a SQLite file, or these shards of a PostgreSQL database, against any other bot.

    PostgreSQL forgets its locks when it restarts. The function that this gives takes them again, so call it often.
    """
    if file := sqlite_file(url):
        with _locked(file, refusal):
            yield partial(asyncio.sleep, 0)
        return
    async with Database(url) as db:
        conn = await db.engine.connect()

        async def take() -> None:
            async with conn.begin():  # which connects anew after a lost connection. The locks outlast it
                for shard in shards:
                    if not await conn.scalar(select(func.pg_try_advisory_lock(lock_number(f"shard {shard}")))):
                        raise UserError(refusal)

        try:
            await take()
            yield take
        finally:
            with suppress(DBAPIError):  # the server may have been restarted meanwhile
                await conn.close()


@contextmanager
def _locked(file: Path, refusal: str) -> Iterator[None]:
    """An empty database of its own is a file lock that works on every system."""
    with closing(sqlite3.connect(Path(f"{file.resolve()}.lock"), timeout=0)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise UserError(refusal) if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else error from None
        yield
