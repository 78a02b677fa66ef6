"""Locks between the processes that use one SQLite file. A lock goes when its process does."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

RETRY_S = 0.01


def acquire(path: Path, wait_s: float = 0) -> closing[sqlite3.Connection]:
    """Take the lock for a `with`, or raise SQLITE_BUSY. An empty database is a file lock that works on every system."""
    lock = sqlite3.connect(path, timeout=wait_s)
    try:
        lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
    except BaseException:
        lock.close()
        raise
    return closing(lock)


@asynccontextmanager
async def holding(path: Path, wait_s: float) -> AsyncIterator[None]:
    """As `acquire`, without blocking the event loop."""
    deadline = time.monotonic() + wait_s
    while True:
        try:
            lock = acquire(path)
            break
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
        await asyncio.sleep(RETRY_S)
    with lock:
        yield


def is_busy(error: sqlite3.Error) -> bool:
    return error.sqlite_errorname.startswith("SQLITE_BUSY")
