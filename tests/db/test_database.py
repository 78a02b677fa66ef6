import asyncio
import sqlite3
import sys

import pytest
from sqlalchemy import text

from bot.db import database, faults, state
from bot.db.database import Database
from tests.support.process import CHECKOUT

pytestmark = pytest.mark.sqlite_only


def counting(last):
    return text(f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {last}) SELECT i FROM n")


async def test_a_read_keeps_one_view_and_the_next_one_is_fresh(db):
    async with db.read() as reader:
        assert await state.get(reader, "note") is None
        async with db.write() as writer:
            await state.put(writer, "note", 1)
        assert await state.get(reader, "note") is None
    async with db.read() as one, db.read() as other:
        assert [await state.get(conn, "note") for conn in (one, other)] == [1, 1]


async def test_a_read_left_half_way_holds_no_old_view(db):
    async with db.read() as conn:
        await state.get(conn, "note")
        async with conn.stream(counting(10_000)) as result:
            await result.fetchone()
    async with db.write() as conn:
        await state.put(conn, "note", 1)
    await asyncio.wait_for(db.scrub(), 20)  # which waits for every older view to end


async def test_a_write_cancelled_in_a_statement_is_undone_and_frees_the_lock(db):
    begun = asyncio.Event()

    async def write():
        async with db.write() as conn:
            await state.put(conn, "note", 1)
            begun.set()
            await conn.execute(text(f"SELECT max(i) FROM ({counting(1_000_000)})"))

    writing = asyncio.create_task(write())
    await begun.wait()
    writing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await writing
    async with db.write() as conn:
        assert await state.get(conn, "note") is None


@pytest.mark.parametrize("job", ["scrub", "rewrite"])
async def test_no_checkpoint_runs_while_another_process_writes(db, job):
    """A checkpoint that SQLite finds a writer for still copies the log into the file, which is what would show."""
    async with db.write() as conn:
        await state.put(conn, "note", "in the log only")
    script = f"""
import asyncio, pathlib
from bot.db.database import Database, sqlite_url
async def write():
    async with Database(sqlite_url(pathlib.Path({str(db.file)!r}))) as db, db.write():
        print("writing", flush=True)
        input()
asyncio.run(write())"""
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    writer = await asyncio.create_subprocess_exec(sys.executable, "-c", script, cwd=CHECKOUT, **pipes)
    assert await writer.stdout.readline() == b"writing\n"
    before = db.file.stat()
    checkpoint = asyncio.create_task(getattr(db, job)())
    await asyncio.sleep(2 * database.CHECKPOINT_WAIT_S)
    during = db.file.stat()
    await writer.communicate(b"\n")
    await checkpoint
    assert during.st_mtime_ns == before.st_mtime_ns != db.file.stat().st_mtime_ns


async def test_a_commit_and_its_automatic_checkpoint_hold_off_every_other_writer(db, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_S", 0.05)
    async with Database(db.url) as other, db.write() as conn:
        await conn.exec_driver_sql("COMMIT")  # SQLite's own lock is now free, as it is during that checkpoint
        with pytest.raises(sqlite3.OperationalError) as refusal:
            async with other.write():
                pass
    assert faults.explain(refusal.value) == faults.LOCKED
