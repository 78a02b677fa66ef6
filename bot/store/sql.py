"""The few pieces of SQL that differ between databases, and rows as frames."""

import json
from collections.abc import Iterable
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Executable, Table, any_, bindparam, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

ROWS_PER_TURN = 5_000  # between turns of the event loop


def insert(conn: AsyncConnection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return sqlite.insert(table) if conn.dialect.name == "sqlite" else postgresql.insert(table)


async def upsert(conn: AsyncConnection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Insert the rows, or where a primary key is taken, overwrite the columns given."""
    if rows:
        statement = insert(conn, table)
        values = {name: statement.excluded[name] for name in rows[0]}
        await conn.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values), rows)


def among(conn: AsyncConnection, column: ColumnElement[Any], values: Iterable[int | str]) -> ColumnElement[bool]:
    """`column IN values` as one parameter, since databases cap how many a statement may have."""
    if conn.dialect.name == "sqlite":
        return column.in_(select(func.json_each(json.dumps(list(values))).table_valued("value").c.value))
    return column == any_(bindparam(None, list(values), postgresql.ARRAY(column.type)))


async def frame(conn: AsyncConnection, query: Executable, schema: dict[str, Any]) -> pl.DataFrame:
    """The query's rows, its columns named and typed by `schema` in order."""
    parts = [pl.DataFrame(schema=schema)]
    async with conn.stream(query) as result:
        async for rows in result.partitions(ROWS_PER_TURN):
            parts.append(pl.DataFrame(dict(zip(schema, zip(*rows, strict=True), strict=True)), schema=schema))
    return pl.concat(parts, rechunk=True)
