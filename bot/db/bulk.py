"""Writing whole frames, without SQLAlchemy's cost for each row."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from sqlalchemy import Column, Insert, MetaData, Table, bindparam, func, literal, select, update
from sqlalchemy.schema import CreateTable
from sqlalchemy.sql.dml import ValuesBase

from bot.db.database import Connection
from bot.db.statements import upsert
from bot.db.tables.service import counters

VALUES_PER_STATEMENT = 3_000  # rows that do not fill a statement go one at a time, so longer ones are no quicker
STAGED_FROM_ROWS = 10_000


async def new_ids(conn: Connection, table: Table, count: int) -> range:
    """Ids that no row of the table has ever had."""
    name = f"{table.name} ids"
    issued = select(counters.c.value).where(counters.c.name == name).scalar_subquery()
    highest = select(func.max(table.c.id)).scalar_subquery()
    last = max(value or 0 for value in (await conn.execute(select(issued, highest))).one())
    await upsert(conn, counters, [{"name": name, "value": last + count}])
    return range(last + 1, last + count + 1)


async def new_id_column(conn: Connection, table: Table, count: int) -> pl.Series:
    ids = await new_ids(conn, table, count) if count else range(0)
    return pl.int_range(ids.start, ids.stop, eager=True)


async def append(conn: Connection, table: Table, rows: pl.DataFrame) -> None:
    """Insert the frame's columns that the table has. Values reach the driver as they are, and no default applies."""
    await insert(conn, table.insert(), rows)


async def append_to_each(conn: Connection, tables: Sequence[Table], rows: pl.DataFrame) -> None:
    """`append` to each table in turn. The frame has all their columns.

    On SQLite a large frame goes through a temporary table. Each value is then bound once, as is a column that never
    varies. Each table takes one statement, because SQLite copies every page that a statement changes, and scattered
    rows change most pages of an index.
    """
    if conn.dialect.name != "sqlite" or rows.height < STAGED_FROM_ROWS:
        for table in tables:
            await append(conn, table, rows)
        return
    types = {column.name: column.type for table in tables for column in table.c}
    columns = (Column(name, kind) for name, kind in types.items())
    staged = Table("_".join(["staged", *map(str, tables)]), MetaData(), *columns, prefixes=["TEMPORARY"])
    constants = {name: literal(rows[name][0], kind) for name, kind in types.items() if _is_constant(rows[name])}
    await conn.execute(CreateTable(staged, if_not_exists=True))
    await append(conn, staged, rows.drop(constants))
    for table in tables:
        values = (constants.get(column.name, staged.c[column.name]) for column in table.c)
        await conn.execute(table.insert().from_select(table.c.keys(), select(*values).select_from(staged)))
    await conn.execute(staged.delete())


async def insert(conn: Connection, statement: Insert, rows: pl.DataFrame) -> None:
    """`append` by a statement of the caller's, which may say what to do on a conflict."""
    if rows.is_empty():
        return
    names = [name for name in rows.columns if name in statement.table.c and rows[name].count()]
    statement = statement.inline().values({name: bindparam(name) for name in names})
    at_once = VALUES_PER_STATEMENT // len(names)
    if conn.dialect.name != "sqlite" or rows.height < at_once:
        await _run(conn, statement, rows)
        return
    # SQLite spends as long on starting a statement as on inserting a row, and its driver is slow to bind a bool.
    compiled = statement.compile(dialect=conn.dialect)
    whole = rows.height - rows.height % at_once
    given = rows.head(whole).select(compiled.positiontup).cast({pl.Boolean: pl.Int8})
    values: list[Any] = [None] * (whole * given.width)
    for place, column in enumerate(given):
        values[place :: given.width] = column.to_list()
    each = at_once * given.width
    marks = f"({', '.join('?' * given.width)})"
    longer = compiled.string.replace(f"VALUES {marks}", f"VALUES {', '.join([marks] * at_once)}")
    await conn.exec_driver_sql(longer, [tuple(values[start : start + each]) for start in range(0, len(values), each)])
    await _run(conn, statement, rows.slice(whole))


async def overwrite(conn: Connection, table: Table, rows: pl.DataFrame) -> None:
    """Set the frame's other columns on the rows that its primary key columns name."""
    keys = [column == bindparam(f"new_{column.name}") for column in table.primary_key]
    names = [name for name in rows.columns if name not in table.primary_key.columns]
    values: dict[str, Any] = {name: bindparam(f"new_{name}") for name in names}
    await _run(conn, update(table).where(*keys).values(values), rows.select(pl.all().name.prefix("new_")))


def _is_constant(column: pl.Series) -> bool:
    return column.eq_missing(column.head(1)).all()


async def _run(conn: Connection, statement: ValuesBase, rows: pl.DataFrame) -> None:
    if rows.height:
        compiled = statement.compile(dialect=conn.dialect)
        await conn.exec_driver_sql(compiled.string, rows.select(compiled.positiontup).rows())
