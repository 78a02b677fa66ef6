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


def queue_of(path: Path) -> Path:
    """Whoever is next holds this lock while waiting, so that one busy process cannot keep the others out."""
    return path.with_suffix(".next.lock")


@asynccontextmanager
async def holding(path: Path, wait_s: float) -> AsyncIterator[None]:
    """As `acquire`, in turn and without blocking the event loop."""
    deadline = time.monotonic() + wait_s
    with await _acquired(queue_of(path), deadline):
        lock = await _acquired(path, deadline)
    with lock:
        yield


async def _acquired(path: Path, deadline: float) -> closing[sqlite3.Connection]:
    while True:
        try:
            return acquire(path)
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
        await asyncio.sleep(RETRY_S)


def is_busy(error: sqlite3.Error) -> bool:
    return error.sqlite_errorname.startswith("SQLITE_BUSY")
