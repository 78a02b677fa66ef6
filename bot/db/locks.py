"""Keeping two bots from doing the same work on one database. The locks go when their process does."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import URL, func, select
from sqlalchemy.exc import DBAPIError

from bot.db import file_locks
from bot.db.database import Database, lock_number, sqlite_file
from bot.errors import UserError

Retake = Callable[[], Awaitable[None]]


@asynccontextmanager
async def single_instance(url: URL, refusal: str, shards: Sequence[int] = ()) -> AsyncIterator[Retake]:
    """Hold a SQLite file, or these shards of a PostgreSQL database, against any other bot.

    PostgreSQL forgets its locks when it restarts. The function that this gives takes them again, so call it often.
    """
    if file := sqlite_file(url):
        try:
            lock = file_locks.acquire(Path(f"{file.resolve()}.lock"))
        except sqlite3.OperationalError as error:
            if file_locks.is_busy(error):
                raise UserError(refusal) from None
            raise
        with lock:
            yield partial(asyncio.sleep, 0)
        return
    async with Database(url) as db:
        conn = await db.engine.connect()

        async def take() -> None:
            async with conn.begin():  # reconnects if the connection was lost; the locks outlast the transaction
                for shard in shards:
                    if not await conn.scalar(select(func.pg_try_advisory_lock(lock_number(f"shard {shard}")))):
                        raise UserError(refusal)

        try:
            await take()
            yield take
        finally:
            with suppress(DBAPIError):  # the server may have been restarted meanwhile
                await conn.close()
