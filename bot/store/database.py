"""Connections and transactions, alike on SQLite and PostgreSQL."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, event, func, make_url, select
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.errors import UserError
from bot.settings import Settings

ASYNC_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
LOCK_WAIT_S = 30


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create(ASYNC_DRIVERS["sqlite"], database=str(settings.data_dir / "auxcord.db"))
    try:
        url = make_url(settings.database_url.get_secret_value())
        return url.set(drivername=ASYNC_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise UserError("AUXCORD_DATABASE_URL must look like sqlite:///file.db or postgresql://host/name.") from None


class Database:
    """There is one writer at a time, across processes, so code inside `write` needs no other locking."""

    def __init__(self, url: URL) -> None:
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.engine = create_async_engine(url, hide_parameters=True, max_overflow=30, pool_pre_ping=not self.file)
        self._writer = asyncio.Lock()
        if self.file:
            event.listen(self.engine.sync_engine, "connect", _configure_sqlite)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        """One consistent view of the database, which holds up no writer."""
        async with self.engine.connect() as conn:
            await conn.exec_driver_sql("BEGIN" if self.file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield conn

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """One transaction. Keep it short, and never nest it: recording waits for it."""
        async with self._writer, self.engine.begin() as conn:
            if self.file:
                await conn.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                await conn.execute(select(func.pg_advisory_xact_lock(_lock_number("write"))))
            yield conn

    @asynccontextmanager
    async def claim(self, name: str) -> AsyncIterator[bool]:
        """Whether this process alone now holds `name`. A SQLite file has one bot process, which always does."""
        if self.file:
            yield True
            return
        async with self.engine.begin() as conn:
            yield bool(await conn.scalar(select(func.pg_try_advisory_xact_lock(_lock_number(name)))))

    async def scrub(self) -> None:
        """Rewrite the SQLite file and empty its log, so that no byte of a deleted row is left in either."""
        if self.file:
            async with self._writer, self.engine.connect() as conn:
                await conn.exec_driver_sql("VACUUM")
                while (await conn.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar():
                    await asyncio.sleep(1)  # a long reader still needs the log

    async def close(self) -> None:
        await self.engine.dispose()


def _configure_sqlite(connection: Any, _record: Any) -> None:
    connection.isolation_level = None  # `read` and `write` begin their own transactions
    cursor = connection.cursor()
    for pragma in (f"busy_timeout={LOCK_WAIT_S * 1000}", "journal_mode=WAL", "foreign_keys=ON", "cache_size=-32000"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _lock_number(name: str) -> int:
    return zlib.crc32(f"auxcord {name}".encode()) >> 1
