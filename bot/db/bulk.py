"""Reading and writing whole frames, without SQLAlchemy's cost for each row."""

from collections.abc import Sequence
from typing import Any

import msgspec
import polars as pl
from sqlalchemy import Column, Insert, MetaData, Select, Table, bindparam, func, literal, select, update
from sqlalchemy.schema import CreateTable

from bot.db.database import Connection
from bot.db.statements import upsert
from bot.db.tables.service import counters

VALUES_PER_STATEMENT = (10_000, 1_000)  # few lengths, as each is prepared once and then kept
STAGED_FROM_ROWS = 10_000


async def columns(conn: Connection, query: Select[*tuple[Any, ...]]) -> list[list[Any]]:
    """Each column of the result as a list, for a query of whole numbers and text with no order, limit or grouping.

    The database sends them as one row, which takes a third of the time. Booleans may arrive as 0 and 1.
    """
    in_json = conn.dialect.name == "sqlite"
    listed = map(func.json_group_array if in_json else func.array_agg, query.selected_columns)
    row = (await conn.execute(query.with_only_columns(*listed, maintain_column_froms=True))).one()
    return [msgspec.json.decode(column) if in_json else column or [] for column in row]


async def read(conn: Connection, query: Select[*tuple[Any, ...]], schema: dict[str, Any]) -> pl.DataFrame:
    """`columns` as a frame, named and typed by `schema` in order. For a result of any size, use `statements.frame`."""
    return pl.DataFrame(dict(zip(schema, await columns(conn, query), strict=True)), schema, strict=False)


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
    compiled = statement.compile(dialect=conn.dialect)
    given = rows.select(compiled.positiontup)
    if conn.dialect.name == "sqlite":
        for length in VALUES_PER_STATEMENT:
            given = await _insert_together(conn, compiled.string, given, length // given.width)
    if given.height:
        await conn.exec_driver_sql(compiled.string, given.rows())


async def overwrite(conn: Connection, table: Table, rows: pl.DataFrame) -> None:
    """Set the frame's other columns on the rows that its primary key columns name."""
    keys = [column == bindparam(f"new_{column.name}") for column in table.primary_key]
    names = [name for name in rows.columns if name not in table.primary_key.columns]
    values: dict[str, Any] = {name: bindparam(f"new_{name}") for name in names}
    if rows.height:
        compiled = update(table).where(*keys).values(values).compile(dialect=conn.dialect)
        given = rows.select(pl.all().name.prefix("new_")).select(compiled.positiontup)
        await conn.exec_driver_sql(compiled.string, given.rows())


def _is_constant(column: pl.Series) -> bool:
    return column.eq_missing(column.head(1)).all()


async def _insert_together(conn: Connection, sql: str, rows: pl.DataFrame, at_once: int) -> pl.DataFrame:
    """Insert `at_once` rows with each statement, and return those that are left over.

    SQLite spends as long on starting a statement as on inserting a row, and its driver is slow to bind a bool.
    """
    if not (whole := rows.height - rows.height % at_once):
        return rows
    values: list[Any] = [None] * (whole * rows.width)
    for place, column in enumerate(rows.head(whole).cast({pl.Boolean: pl.Int8})):
        values[place :: rows.width] = column.to_list()
    each = at_once * rows.width
    marks = f"({', '.join('?' * rows.width)})"
    longer = sql.replace(f"VALUES {marks}", f"VALUES {', '.join([marks] * at_once)}")
    await conn.exec_driver_sql(longer, [tuple(values[start : start + each]) for start in range(0, len(values), each)])
    return rows.slice(whole)
