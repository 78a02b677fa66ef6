import asyncio

import pytest
from sqlalchemy import text

from bot.db import state
from bot.db.driver import ROWS_AHEAD

pytestmark = pytest.mark.sqlite_only


def counting(last):
    return text(f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {last}) SELECT i FROM n")


@pytest.mark.parametrize("count", [1, ROWS_AHEAD - 1, ROWS_AHEAD, ROWS_AHEAD + 1, 2 * ROWS_AHEAD + 7])
async def test_every_row_arrives_once_however_it_is_fetched(db, count):
    async with db.read() as conn:
        fetched = [list(await conn.scalars(counting(count)))]
        for size in (1_300, ROWS_AHEAD, 3 * ROWS_AHEAD):
            async with conn.stream(counting(count)) as result:
                fetched.append([row.i async for rows in result.partitions(size) for row in rows])
    assert fetched == [list(range(1, count + 1))] * 4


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
        async with conn.stream(counting(2 * ROWS_AHEAD)) as result:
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
