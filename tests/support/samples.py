"""A sample database for each released schema version, as SQL. Every row is invented.

Before releasing a migration, store its sample with `python -m tests.support.samples`.
Released samples never change.
"""

import asyncio
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import JSON, Boolean, Float, LargeBinary, Text, func, select

from bot.app import open_app
from bot.db import versions
from bot.db.tables import Instant, complete_schema
from bot.settings import Settings
from tests.support.listeners import ANA, BEN, join_with_history

SAMPLES = Path(__file__).parents[1] / "db" / "samples"
NOW = datetime(2026, 6, 1, tzinfo=UTC)
FILLERS = {Instant: NOW, Boolean: True, Float: 0.25, JSON: {"invented": [1, "é"]}, Text: "invented", LargeBinary: b"\0"}

NEXT_MIGRATION = """
import os
import time

from alembic import op
from sqlalchemy import Column, Integer

revision, down_revision = "9999", "{latest}"


def upgrade():
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "never"
    with op.batch_alter_table("members", recreate=recreate) as table:
        table.add_column(Column("invented", Integer))
    if os.environ.get("STALL_MIGRATION"):
        print("Halfway through the migration", flush=True)
        time.sleep(600)
"""


async def fill(app):
    """Two histories, stored as real ones are, and a row in every table that they leave empty."""
    await join_with_history(app, ANA, 6)
    await join_with_history(app, BEN, 4, artist="Moss & the Lanterns")
    async with app.db.write() as conn:
        for table in complete_schema().sorted_tables:
            if not await conn.scalar(select(func.count()).select_from(table)):
                await conn.execute(table.insert().values({c.name: await _filler(conn, c) for c in table.c}))


async def _filler(conn, column):
    for key in column.foreign_keys:
        return await conn.scalar(select(func.min(key.column)))
    return next((value for kind, value in FILLERS.items() if isinstance(column.type, kind)), 1)


def with_next_version(folder):
    """A copy of the migrations with one more, which replaces the table of members as SQLite's alterations do."""
    copy = Path(shutil.copytree(versions.MIGRATIONS, folder / "migrations"))
    (copy / "versions" / "9999_invented.py").write_text(NEXT_MIGRATION.format(latest=versions.known()[-1]))
    return copy


async def store_sample():
    with tempfile.TemporaryDirectory() as folder:
        async with open_app(Settings(data_dir=Path(folder, "data"), database_url=None), lambda: NOW) as app:
            await fill(app)
            with closing(sqlite3.connect(app.db.file)) as connection:
                dump = "\n".join(
                    line.rstrip() for statement in connection.iterdump() for line in statement.splitlines()
                )
    (SAMPLES / f"{versions.known()[-1]}.sql").write_text(f"-- Invented rows. See tests/support/samples.py.\n{dump}\n")


if __name__ == "__main__":
    asyncio.run(store_sample())
