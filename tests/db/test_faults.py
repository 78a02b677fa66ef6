import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError

from bot.db import database, faults, state
from bot.ops.sql import restoring


@pytest.mark.sqlite_only
def test_a_locked_database_is_named(auxcord, tmp_path, monkeypatch):
    for module in (database, restoring):
        monkeypatch.setattr(module, "LOCK_WAIT_S", 0.05)
    auxcord("doctor")
    auxcord("backup", "backup.db")
    with closing(sqlite3.connect(tmp_path / "data" / "auxcord.db")) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        assert auxcord("restore", "backup.db").err == faults.LOCKED


@pytest.mark.sqlite_only
async def test_a_full_disk_is_named(db):
    with pytest.raises(DBAPIError) as caught:
        async with db.write() as conn:
            await conn.exec_driver_sql("PRAGMA max_page_count=1")
            await state.put(conn, "large", "x" * 100_000)
    assert faults.explain(caught.value) == faults.DISK_FULL


@pytest.mark.sqlite_only
def test_a_damaged_database_is_named(auxcord, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "auxcord.db").write_text("a shopping list\n" * 99)
    assert auxcord("backup").err == faults.DAMAGED


@pytest.mark.parametrize("url", ["auxcord.db", "mysql://host/name", "sqlite://", "postgresql://host:port/name"])
def test_a_url_that_names_no_database_is_refused(auxcord, monkeypatch, url):
    monkeypatch.setenv("AUXCORD_DATABASE_URL", url)
    assert auxcord("backup").err.startswith("AUXCORD_DATABASE_URL must look like")


def test_a_postgresql_that_is_not_running_is_named(auxcord, monkeypatch, tmp_path):
    monkeypatch.setenv("AUXCORD_DATABASE_URL", f"postgresql:///name?host={tmp_path}")
    assert auxcord("backup").err.startswith("PostgreSQL cannot be reached")


@pytest.mark.parametrize(("change", "words"), [("database", "has no database"), ("username", "refused the user")])
def test_a_wrong_postgresql_name_is_named(auxcord, monkeypatch, postgres_url, change, words):
    url = make_url(postgres_url).set(**{change: "mistyped"})
    monkeypatch.setenv("AUXCORD_DATABASE_URL", url.render_as_string(hide_password=False))
    assert words in auxcord("backup").err
