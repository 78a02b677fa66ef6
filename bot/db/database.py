"""Connections and transactions, alike on SQLite and PostgreSQL."""

import asyncio
import hashlib
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self, TypeAlias

from sqlalchemy import URL, BigInteger, ColumnElement, event, func, literal, make_url, select
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.db import file_locks, postgresql
from bot.errors import UserError
from bot.settings import Settings

Connection: TypeAlias = AsyncConnection

SQLITE, POSTGRESQL = "sqlite+aiosqlite", "postgresql+asyncpg"
DRIVERS = {"sqlite": SQLITE, "postgresql": POSTGRESQL, "postgres": POSTGRESQL}
LOCK_WAIT_S = 30
# Each connection has its own page cache. A service keeps several open, and any write outdates the others' caches.
BULK_CACHE_MB, SERVING_CACHE_MB = 32, 4
CHECKPOINT_WAIT_S = 0.25
ENGINE_OPTIONS: dict[str, Any] = {"hide_parameters": True, "pool_use_lifo": True}
SQLITE_POOL = {"pool_size": 5, "max_overflow": 30}
# More stay open, because each new connection has to log in and prepare its statements again.
POSTGRESQL_POOL = {"pool_size": 15, "max_overflow": 20}
QUICK_REWRITE_BYTES = 100 * 2**20  # about a second's work
SQLITE_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "secure_delete=ON",
    f"journal_size_limit={64 * 2**20}",
)


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return sqlite_url(settings.data_dir / "auxcord.db")
    try:
        url = make_url(settings.database_url.get_secret_value())
        driver = DRIVERS[url.get_backend_name()]
    except (ArgumentError, KeyError, ValueError):
        driver = None
    if driver is None or url.database in (None, "", ":memory:"):
        raise UserError("AUXCORD_DATABASE_URL must look like sqlite:///file.db or postgresql://host/name.")
    if driver == SQLITE:
        return sqlite_url(Path(url.database))
    if not find_spec("asyncpg"):
        raise UserError('PostgreSQL needs a driver. In Auxcord\'s folder, run: pip install ".[postgres]"')
    return url.set(driver)


def sqlite_url(file: Path) -> URL:
    return URL.create(SQLITE, database=str(file.expanduser().absolute()))


def write_lock(file: Path) -> Path:
    """The lock that every write to a SQLite file holds, and every checkpoint, in whichever process.

    Up to 3.51.2, SQLite can corrupt the file if a checkpoint overlaps a write (sqlite.org/wal.html#walresetbug).
    Its own write lock does not prevent that: a commit releases it before running the automatic checkpoint.
    """
    return Path(f"{file.resolve()}.write.lock")


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.drivername == SQLITE else None


class Database:
    """There is one writer at a time, across processes, so code inside `write` needs no other locking."""

    def __init__(self, url: URL, *, foreign_keys: bool = True, cache_mb: int = BULK_CACHE_MB) -> None:
        self.url, self.file = url, sqlite_file(url)
        self._writer = asyncio.Lock()
        self.engine = (
            _sqlite_engine(url, foreign_keys, cache_mb)
            if self.file
            else postgresql.engine(url, LOCK_WAIT_S, **ENGINE_OPTIONS, **POSTGRESQL_POOL)
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        """One consistent view of the database, which holds up no writer."""
        async with self.engine.connect() as conn:
            if self.file:
                await conn.exec_driver_sql("BEGIN")
            else:
                await conn.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield conn

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Connection]:
        """One transaction. Keep it short, and never nest it: recording waits for it."""
        async with self.exclusive(), self.engine.begin() as conn:
            if self.file:
                await conn.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                await conn.execute(select(func.pg_advisory_xact_lock(lock_number("write"))))
            yield conn

    @asynccontextmanager
    async def claim(self, name: str) -> AsyncIterator[bool]:
        """Whether this process alone now holds `name`. A SQLite file has one bot process, which always does."""
        if self.file:
            yield True
            return
        async with self.engine.begin() as conn:
            yield bool(await conn.scalar(select(func.pg_try_advisory_xact_lock(lock_number(name)))))

    async def scrub(self) -> None:
        """Remove what deleted rows leave in a SQLite file and its log, without holding writers up for long.

        SQLite zeroes the rows themselves, but a few stray keys outlast anything short of a `rewrite`.
        A large file has that in the nightly upkeep.
        """
        if self.file:
            await _empty_log(self.file)
            if self.file.stat().st_size <= QUICK_REWRITE_BYTES:
                await self.rewrite()

    async def rewrite(self) -> None:
        """Give back the space of deleted rows. On SQLite no byte of them is left, and writers wait meanwhile."""
        if self.file:
            async with self.exclusive(), self.engine.connect() as conn:
                await conn.exec_driver_sql("VACUUM")
            await _empty_log(self.file)
        else:
            async with self.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as conn:
                await conn.exec_driver_sql("VACUUM")

    async def close(self) -> None:
        await self.engine.dispose()

    @asynccontextmanager
    async def exclusive(self) -> AsyncIterator[None]:
        """Hold off this process's writers and, on SQLite, those of every other."""
        async with self._writer, file_locks.holding(write_lock(self.file), LOCK_WAIT_S) if self.file else nullcontext():
            yield


async def _empty_log(file: Path) -> None:
    while not await asyncio.to_thread(_checkpoint, file):
        await asyncio.sleep(1)  # a long reader still needs the log; writers go on meanwhile


def _checkpoint(file: Path) -> bool:
    """Returns whether the WAL is now empty. The thread takes the lock, so that cancelling cannot release it early."""
    try:
        with file_locks.acquire(file_locks.queue_of(write_lock(file)), CHECKPOINT_WAIT_S):
            lock = file_locks.acquire(write_lock(file), CHECKPOINT_WAIT_S)
    except sqlite3.OperationalError as error:
        if file_locks.is_busy(error):
            return False
        raise
    with lock, closing(sqlite3.connect(file, timeout=CHECKPOINT_WAIT_S)) as connection:
        busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy


def _sqlite_engine(url: URL, foreign_keys: bool, cache_mb: int) -> AsyncEngine:
    # With no isolation level the driver begins no transaction by itself: `read` and `write` do.
    arguments = {"timeout": LOCK_WAIT_S, "isolation_level": None}
    engine = create_async_engine(url, connect_args=arguments, **ENGINE_OPTIONS, **SQLITE_POOL)

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        with closing(connection.cursor()) as cursor:
            for pragma in (*SQLITE_PRAGMAS, f"foreign_keys={foreign_keys}", f"cache_size=-{cache_mb * 1000}"):
                cursor.execute(f"PRAGMA {pragma}")

    return engine


def lock_number(name: str) -> ColumnElement[int]:
    """PostgreSQL's advisory locks go by number."""
    return literal(int.from_bytes(hashlib.sha256(f"auxcord {name}".encode()).digest()[:8], signed=True), BigInteger)
