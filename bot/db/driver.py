"""aiosqlite with fewer trips to its thread, each of which takes longer than most statements do.

As it comes, it makes four for a statement: to open a cursor, execute, fetch and close. This makes one. What waits for
no disk and no lock is done on the spot.
"""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import aiosqlite
from aiosqlite.context import contextmanager

ROWS_AHEAD = 5_000  # come back with the statement itself


async def connect(file: Path, lock_wait_s: float, pragmas: Iterable[str]) -> "Connection":
    connection = Connection(file, lock_wait_s)
    await connection
    try:
        await connection.executescript("".join(f"PRAGMA {pragma};" for pragma in pragmas))
    except BaseException:
        await connection.close()
        raise
    return connection


class Connection(aiosqlite.Connection):
    """It begins no transaction by itself."""

    def __init__(self, file: Path, lock_wait_s: float) -> None:
        super().__init__(
            lambda: sqlite3.connect(file, timeout=lock_wait_s, isolation_level=None, check_same_thread=False),
            ROWS_AHEAD,
        )
        self._thread.daemon = True  # a connection left open must not keep the process alive
        self._reading = False

    def begin_reading(self) -> None:
        self._conn.execute("BEGIN")  # SQLite takes its view of the file only at the first statement
        self._reading = True

    @contextmanager
    async def cursor(self) -> aiosqlite.Cursor:
        return Cursor(self, self._conn.cursor())

    async def rollback(self) -> None:
        if self._reading:
            self._reading = False
            self._conn.rollback()
        elif self.in_transaction:
            await super().rollback()


class Cursor(aiosqlite.Cursor):
    def __init__(self, connection: Connection, cursor: sqlite3.Cursor) -> None:
        super().__init__(connection, cursor)
        self._ahead: list[Any] = []
        self._unfinished = False  # SQLite has more rows, or is still at work

    async def execute(self, sql: str, parameters: Any = None) -> Self:
        self._unfinished = True
        self._ahead = await self._execute(lambda: self._cursor.execute(sql, parameters or ()).fetchmany(ROWS_AHEAD))  # type: ignore[no-untyped-call]
        self._unfinished = len(self._ahead) == ROWS_AHEAD
        return self

    async def executemany(self, sql: str, parameters: Iterable[Iterable[Any]]) -> Self:
        self._unfinished = True
        await super().executemany(sql, parameters)
        self._unfinished = False
        return self

    async def fetchone(self) -> Any:
        return next(iter(await self.fetchmany(1)), None)

    async def fetchmany(self, size: int | None = None) -> list[Any]:
        size = self.arraysize if size is None else size
        rows, self._ahead = self._ahead[:size], self._ahead[size:]
        if self._unfinished and len(rows) < size:
            rows += await super().fetchmany(size - len(rows))
        return rows

    async def fetchall(self) -> list[Any]:
        rows, self._ahead = self._ahead, []
        if self._unfinished:
            rows += await super().fetchall()
        return rows

    async def close(self) -> None:
        if self._unfinished:
            await super().close()
