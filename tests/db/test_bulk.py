import polars as pl
from sqlalchemy import select

from bot.db import bulk
from bot.db.tables.members import members

SCHEMA = {"id": pl.Int64, "paused": pl.Boolean, "other_players": pl.Boolean, "timezone": pl.String}
QUERY = select(*(members.c[name] for name in SCHEMA))


async def test_a_frame_is_read_back_as_it_was_written(db):
    texts = ['a "quoted\\ name', "[1, 2]", "12", "null", "Bänd 🎵", ""]
    rows = [(2**63 - 1 - n, n % 2 == 0, (None, True, False)[n % 3], texts[n % 6]) for n in range(3_000)]
    async with db.write() as conn:
        await bulk.append(conn, members, pl.DataFrame(rows, SCHEMA, orient="row"))
        read = await bulk.read(conn, QUERY, SCHEMA)
    assert read.schema == SCHEMA
    assert read.sort("id", descending=True).rows() == rows


async def test_no_rows_are_an_empty_list_for_each_column(db):
    async with db.read() as conn:
        assert await bulk.columns(conn, QUERY) == [[], [], [], []]
