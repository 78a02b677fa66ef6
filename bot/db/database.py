"""Connections and transactions, alike on SQLite and PostgreSQL."""

import asyncio
import hashlib
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self, TypeAlias, cast

from sqlalchemy import URL, BigInteger, ColumnElement, Dialect, event, func, literal, make_url, select
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.db.driver import connect
from bot.db.faults import Unreachable
from bot.errors import UserError
from bot.settings import Settings

Connection: TypeAlias = AsyncConnection

SQLITE, POSTGRESQL = "sqlite+aiosqlite", "postgresql+asyncpg"
DRIVERS = {"sqlite": SQLITE, "postgresql": POSTGRESQL, "postgres": POSTGRESQL}
LOCK_WAIT_S = 30
QUICK_REWRITE_BYTES = 100 * 2**20  # about a second's work
SQLITE_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "secure_delete=ON",
    "cache_size=-32000",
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
    # Hosting services hand out URLs with libpq's name for this option.
    return url.set(driver, query={"ssl" if name == "sslmode" else name: value for name, value in url.query.items()})


def sqlite_url(file: Path) -> URL:
    return URL.create(SQLITE, database=str(file.expanduser().absolute()))


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.drivername == SQLITE else None


class Database:
    """There is one writer at a time, across processes, so code inside `write` needs no other locking."""

    def __init__(self, url: URL, *, foreign_keys: bool = True) -> None:
        self.file = sqlite_file(url)
        self._writer = asyncio.Lock()
        self.engine = _sqlite_engine(self.file, foreign_keys) if self.file else _postgresql_engine(url)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        """One consistent view of the database, which holds up no writer."""
        async with self.engine.connect() as conn:
            if self.file:
                cast(Any, conn.sync_connection).connection.driver_connection.begin_reading()
            else:
                await conn.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield conn

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Connection]:
        """One transaction. Keep it short, and never nest it: recording waits for it."""
        async with self._writer, self.engine.begin() as conn:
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
            await self._empty_log()
            if self.file.stat().st_size <= QUICK_REWRITE_BYTES:
                await self.rewrite()

    async def rewrite(self) -> None:
        """Give back the space of deleted rows. On SQLite no byte of them is left, and writers wait meanwhile."""
        if self.file:
            async with self._writer, self.engine.connect() as conn:
                await conn.exec_driver_sql("VACUUM")
            await self._empty_log()
        else:
            async with self.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as conn:
                await conn.exec_driver_sql("VACUUM")

    async def close(self) -> None:
        await self.engine.dispose()

    async def _empty_log(self) -> None:
        def attempt() -> bool:
            with closing(sqlite3.connect(str(self.file), timeout=0.25)) as connection:
                busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                return not busy

        while not await asyncio.to_thread(attempt):
            await asyncio.sleep(1)  # a long reader still needs the log; writers go on meanwhile


def _sqlite_engine(file: Path, foreign_keys: bool) -> AsyncEngine:
    pragmas = (*SQLITE_PRAGMAS, f"foreign_keys={foreign_keys}")
    return _engine(sqlite_url(file), async_creator=lambda: connect(file, LOCK_WAIT_S, pragmas))


def _postgresql_engine(url: URL) -> AsyncEngine:
    # The keepalive frees the locks of a machine that has vanished.
    on_server = {"lock_timeout": f"{LOCK_WAIT_S}s", "tcp_keepalives_idle": "30", "application_name": "auxcord"}
    engine = _engine(url, pool_pre_ping=True, connect_args={"timeout": LOCK_WAIT_S, "server_settings": on_server})
    event.listen(engine.sync_engine, "do_connect", _connect_to_postgresql)
    return engine


def _engine(url: URL, **options: Any) -> AsyncEngine:
    # Taking the connection last used finds its pages and statements still cached.
    return create_async_engine(url, hide_parameters=True, max_overflow=30, pool_use_lifo=True, **options)


def _connect_to_postgresql(dialect: Dialect, _record: Any, arguments: Any, options: Any) -> Any:
    try:
        return dialect.connect(*arguments, **options)
    except OSError as error:  # which would pass for any other network fault
        raise Unreachable(str(error)) from error


def lock_number(name: str) -> ColumnElement[int]:
    """PostgreSQL's advisory locks go by number."""
    return literal(int.from_bytes(hashlib.sha256(f"auxcord {name}".encode()).digest()[:8], signed=True), BigInteger)
