"""Moving every row from one database to another of the same version, between SQLite and PostgreSQL."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import JSON, MetaData, Row, Table, Text, cast, func, select

from bot.db.database import Connection

ROWS_AT_ONCE = 20_000


async def replace_rows(source: Connection, target: Connection) -> None:
    schema = MetaData()
    await target.run_sync(schema.reflect)  # not the declared schema: a backup before an upgrade has an older one
    tables = [table for table in schema.sorted_tables if table.name != "alembic_version"]
    for table in reversed(tables):
        await target.execute(table.delete())
    for table in tables:
        columns = (cast(column, Text) if isinstance(column.type, JSON) else column for column in table.c)
        async with source.stream(select(*columns)) as result:
            async for rows in result.partitions(ROWS_AT_ONCE):
                await _insert(target, table, rows)
        if target.dialect.name == "postgresql":
            await _advance_sequence(target, table)
    if target.dialect.name == "postgresql":
        await target.exec_driver_sql("ANALYZE")


async def _insert(conn: Connection, table: Table, rows: Sequence[Row[Any]]) -> None:
    if conn.dialect.name == "sqlite":
        await conn.exec_driver_sql(table.insert().compile(dialect=conn.dialect).string, list(map(tuple, rows)))
    else:
        asyncpg: Any = (await conn.get_raw_connection()).driver_connection
        await asyncpg.copy_records_to_table(table.name, records=map(tuple, rows), columns=table.c.keys())


async def _advance_sequence(conn: Connection, table: Table) -> None:
    """PostgreSQL does not notice the ids that were copied in, and would issue them again."""
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        await conn.execute(select(func.setval(sequence, func.greatest(func.max(column), func.nextval(sequence)))))
