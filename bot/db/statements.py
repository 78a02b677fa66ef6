"""The few pieces of SQL that differ between databases, and rows as frames."""

import json
from collections.abc import Iterable
from typing import Any

import polars as pl
from sqlalchemy import (
    ARRAY,
    BinaryExpression,
    BindParameter,
    Boolean,
    ColumnElement,
    Dialect,
    Executable,
    Table,
    Text,
    TypeDecorator,
    type_coerce,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql import operators
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.types import TypeEngine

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


def among(column: ColumnElement[Any], values: Iterable[int | str] | BindParameter[Any]) -> ColumnElement[bool]:
    """`column IN values` as one parameter, since databases cap how many a statement may have."""
    given = values if isinstance(values, BindParameter) else list(values)
    return _Among(column, type_coerce(given, _Values(column.type)), operators.eq, Boolean())


class _Among(BinaryExpression[bool]):
    inherit_cache = True


@compiles(_Among)
def _write_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(side, **options) for side in (element.left, element.right))
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    return f"{column} = ANY ({values})"


class _Values(TypeDecorator[Iterable[Any]]):
    """JSON on SQLite, and an array on PostgreSQL."""

    impl = Text
    cache_ok = True

    def __init__(self, each: TypeEngine[Any]) -> None:
        super().__init__()
        self.each = each

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        return dialect.type_descriptor(Text() if dialect.name == "sqlite" else ARRAY(self.each))

    def process_bind_param(self, value: Iterable[Any] | None, dialect: Dialect) -> Any:
        values = [] if value is None else list(value)
        return json.dumps(values) if dialect.name == "sqlite" else values


async def frame(conn: AsyncConnection, query: Executable, schema: dict[str, Any], **values: Any) -> pl.DataFrame:
    """The query's rows, its columns named and typed by `schema` in order."""
    parts = [pl.DataFrame(schema=schema)]
    async with conn.stream(query, values) as result:
        async for rows in result.partitions(ROWS_PER_TURN):
            parts.append(pl.DataFrame(dict(zip(schema, zip(*rows, strict=True), strict=True)), schema=schema))
    return pl.concat(parts, rechunk=True)
