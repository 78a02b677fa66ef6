import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import DBAPIError

from bot.app import open_app
from bot.db import backups, versions
from bot.db.database import Database, sqlite_url
from bot.db.opening import open_database
from bot.db.tables import complete_schema
from bot.errors import UserError
from tests.support.listeners import ANA, BEN, every_row, files_holding, play_count
from tests.support.samples import SAMPLES, fill, with_next_version


def row_counts(connection):
    tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    tables = [name for name in tables if not name.startswith("sqlite_stat")]  # the query planner's
    return {table: connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}


@pytest.mark.sqlite_only
@pytest.mark.parametrize("version", sorted(sample.stem for sample in SAMPLES.glob("*.sql")))
async def test_the_sample_of_each_version_upgrades_with_all_its_rows(settings, version):
    settings.data_dir.mkdir()
    with closing(sqlite3.connect(settings.data_dir / "auxcord.db")) as sample:
        sample.executescript((SAMPLES / f"{version}.sql").read_text())
        before = row_counts(sample)
        assert all(before.values())

        async with await open_database(settings) as db, db.read() as conn:
            changes = await conn.run_sync(lambda c: compare_metadata(MigrationContext.configure(c), complete_schema()))
        assert changes == [], "the tables differ from the released ones, so they need a migration and a new sample"
        after = row_counts(sample)
        replaced = {"spellings", "spotify_ids", "related_songs", "lookups"}
        assert [table for table in before.keys() - replaced if after[table] < before[table]] == []
        assert sample.execute("PRAGMA foreign_key_check").fetchall() == []


async def test_an_upgrade_keeps_every_row_and_takes_a_backup_first(app, tmp_path, monkeypatch):
    await fill(app)
    before, old_version = await every_row(app.db), versions.known()[-1]
    monkeypatch.setattr(versions, "MIGRATIONS", with_next_version(tmp_path))

    async with await open_database(app.settings) as upgraded:
        assert await versions.stored(upgraded) == "9999"
        assert await every_row(upgraded) == before
    (backup,) = backups.automatic_folder(app.settings).iterdir()
    async with Database(sqlite_url(backup)) as saved:
        assert await versions.stored(saved) == old_version
        assert await every_row(saved) == before


async def test_a_services_failed_upgrade_names_the_migration_and_changes_nothing(app):
    await fill(app)
    async with app.db.write() as conn:  # the index that 0011 drops is gone already
        await conn.exec_driver_sql("UPDATE alembic_version SET version_num = '0010'")
    before = await every_row(app.db)
    with pytest.raises(DBAPIError, match=r"(?s)0011_joined_names_index\.py.*the database is as it was"):
        await open_database(app.settings, serving=True)
    assert (await versions.stored(app.db), await every_row(app.db)) == ("0010", before)
    assert not list(backups.automatic_folder(app.settings).iterdir())


@pytest.mark.sqlite_only
async def test_a_newer_database_is_refused_untouched(settings):
    async with await open_database(settings) as db, db.write() as conn:
        await conn.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = {path: path.read_bytes() for path in settings.data_dir.iterdir()}
    with pytest.raises(UserError, match="newer Auxcord"):
        await open_database(settings)
    assert {path: path.read_bytes() for path in settings.data_dir.iterdir()} == before


@pytest.mark.sqlite_only
async def test_a_data_folder_of_the_first_release_answers_and_loses_its_saved_models(settings, clock):
    (models := settings.data_dir / "models").mkdir(parents=True)
    with closing(sqlite3.connect(settings.data_dir / "auxcord.db")) as sample:
        sample.executescript((SAMPLES / "0001.sql").read_text())
    (settings.data_dir / "erasures.txt").write_text("\ninvented")
    (settings.data_dir / "auxcord.db.lock").touch()
    for name in ("taste.pickle", "names.pickle", "taste-0.pickle"):  # a hash of its code, then a format of its own
        (models / name).write_bytes(bytes(range(32)) + b"learned by the release")

    async with open_app(settings, clock) as app:
        assert files_holding(settings.data_dir, "learned by the release") == []
        assert await play_count(app.db) == 10
        assert await app.models.taste.ask(lambda taste: set(taste.members)) == {ANA, BEN}
        assert await app.models.names.ask(lambda names: names.index.search("foxglen song 1", 1))
