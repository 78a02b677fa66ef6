import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from bot.app import open_app
from bot.db import backups, database, state, versions
from bot.db.opening import open_database
from bot.errors import UserError
from bot.history.accounts import sync
from bot.history.sql import links, origins, pauses
from bot.members import consent
from bot.members.sql import members
from bot.ops import maintenance
from bot.ops.background import Background
from bot.ops.sql import jobs
from bot.ops.sql.restoring import restore
from bot.playlists.house import account
from bot.settings import Settings
from bot.skips import notices
from tests.support.listeners import (
    ANA,
    BEN,
    CAI,
    GUILD,
    every_row,
    files_holding,
    join_with_history,
    play_count,
    stored_titles,
)
from tests.support.samples import fill, with_next_version

RARE = "Zzyzx Quartet"


@pytest.fixture
async def backup(app, tmp_path):
    """Of two members with 20 plays each. Only Ben knows `RARE`."""
    await join_with_history(app, ANA)
    await join_with_history(app, BEN, artist=RARE)
    await backups.take(app.db, file := tmp_path / "backup.db")
    return file


async def identity(db):
    async with db.read() as conn:
        return (await state.counts(conn))[state.Counter.DATABASE]


def age(path, days):
    os.utime(path, (then := time.time() - days * backups.DAY_S, then))


async def test_a_restore_shows_on_open_connections_and_can_be_taken_back(app, backup):
    saved, first_identity = await every_row(app.db), await identity(app.db)
    await join_with_history(app, ANA, 30)
    later = await every_row(app.db)

    restored = await restore(app.settings, backup)
    assert (restored.members, restored.plays, restored.erased_members) == (2, 40, 0)
    assert await every_row(app.db) == saved
    assert await identity(app.db) != first_identity
    await restore(app.settings, restored.replaced)
    assert await every_row(app.db) == later


async def test_ids_from_after_the_backup_are_not_issued_again(app, backup):
    async def new_origin():
        async with app.db.write() as conn:
            return await origins.create(conn, ANA, "demo", "Invented", app.clock())

    forgotten = await new_origin()
    await restore(app.settings, backup)
    assert await new_origin() > forgotten


async def test_a_restore_leaves_out_whoever_was_erased_since(app, backup):
    await consent.erase(app, BEN)
    restored = await restore(app.settings, backup)
    assert (restored.members, restored.plays, restored.erased_members) == (1, 20, 1)
    assert files_holding(app.settings.data_dir, RARE) == []


async def test_the_erased_stay_out_of_a_fresh_database_in_the_same_folder(app, backup):
    await consent.erase(app, BEN)
    fresh = Settings(database_url=f"sqlite:///{app.settings.data_dir}/fresh.db")
    assert (await restore(fresh, backup)).members == 1


@pytest.mark.sqlite_only
async def test_the_erased_stay_out_when_a_backup_is_copied_in_by_hand(app, backup):
    await consent.erase(app, BEN)
    await app.db.close()
    shutil.copyfile(backup, app.db.file)
    async with await open_database(app.settings) as db:
        assert await play_count(db) == 20
    assert files_holding(app.settings.data_dir, RARE) == []


async def test_someone_who_came_back_after_erasing_keeps_only_their_new_history(app, backup, tmp_path):
    await consent.erase(app, BEN)
    await join_with_history(app, BEN, 3)
    await backups.take(app.db, newer := tmp_path / "newer.db")
    await restore(app.settings, backup)
    assert await stored_titles(app.db, BEN) == []
    await restore(app.settings, newer)
    assert len(await stored_titles(app.db, BEN)) == 3


async def test_a_restore_undoes_no_pause_hiding_or_unlinking(app, backup, tmp_path):
    async with app.db.write() as conn:
        link = links.Link(BEN, "lastfm", await origins.create(conn, BEN, "lastfm", "ben", app.clock()), "ben")
        await links.save(conn, link)
    await backups.take(app.db, backup := tmp_path / "linked.db")
    async with app.db.write() as conn:
        await links.remove(conn, link)
    await consent.set_paused(app, ANA, True)
    await consent.hide(app, GUILD, [BEN])
    await restore(app.settings, backup)
    async with app.db.read() as conn:
        assert (await members.get(conn, ANA)).paused
        assert await members.visible(conn, GUILD) == {ANA}
        assert await pauses.of(conn, ANA) == [(app.clock(), None)]
        assert await links.of(conn) == []


async def test_taking_a_restore_back_keeps_what_was_allowed_since_the_backup(app, backup, tmp_path):
    await consent.set_paused(app, BEN, True)
    await backups.take(app.db, backup := tmp_path / "paused.db")
    await consent.set_paused(app, BEN, False)
    await consent.start(app, ANA, GUILD + 1)
    async with app.db.write() as conn:
        origin = await origins.create(conn, ANA, "lastfm", "ana", app.clock())
        await links.save(conn, links.Link(ANA, "lastfm", origin, "ana"))
        await jobs.schedule(conn, sync.JOB, f"lastfm {ANA}", app.clock(), ANA)
    later = await every_row(app.db)
    await restore(app.settings, (await restore(app.settings, backup)).replaced)
    assert await every_row(app.db) == later


async def test_a_restore_brings_back_no_former_account_notice_or_sign_in(app, backup, tmp_path):
    async def link(conn, name):
        origin = await origins.create(conn, ANA, "lastfm", name, app.clock())
        await links.save(conn, links.Link(ANA, "lastfm", origin, name))

    async with app.db.write() as conn:
        await link(conn, "former")
        await jobs.schedule(conn, notices.JOB, str(ANA), app.clock(), ANA)
        await state.put(conn, account.STATE_NAME, {"sealed": "tokens"})
    await backups.take(app.db, backup := tmp_path / "former.db")
    async with app.db.write() as conn:
        await link(conn, "present")
        await jobs.cancel(conn, notices.JOB, str(ANA))
    await account.save(app, None)
    await restore(app.settings, backup)
    async with app.db.read() as conn:
        assert [one.account for one in await links.of(conn)] == ["present"]
        assert await jobs.get(conn, notices.JOB, str(ANA)) is None
        assert await state.get(conn, account.STATE_NAME) is None


async def test_a_rewrite_that_keeps_failing_takes_no_more_backups(app, backup, clock, monkeypatch):
    background = Background(app)
    maintenance.keep_up(app, background)
    await consent.erase(app, BEN)
    await maintenance.tidy(app)
    monkeypatch.setattr(app.db, "rewrite", lambda: 1 / 0)
    for pause in (24, 1, 1):
        clock.advance(hours=pause)
        for kind in (maintenance.NIGHTLY_JOB, maintenance.REWRITE_JOB):
            await background.run_due(kind)
    assert len(list(backups.automatic_folder(app.settings).iterdir())) == 1


def test_the_draft_of_a_killed_backup_expires(settings):
    settings.data_dir.mkdir()
    (draft := backups.manual_folder(settings) / f"{backups.DRAFT}killed").mkdir()
    age(draft, 8)
    backups.expire(settings)
    assert not draft.exists()


def with_a_play_given_to_nobody(file):
    with closing(sqlite3.connect(file)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name LIKE 'ix_plays_member%'").fetchone()
    content = bytearray(file.read_bytes())
    content[content.rindex(ANA, 0, page * 4096)] ^= 8
    file.write_bytes(content)


async def test_a_backup_of_an_older_version_is_upgraded_and_left_as_it_was(app, backup, tmp_path, monkeypatch):
    before = backup.read_bytes()
    monkeypatch.setattr(versions, "MIGRATIONS", with_next_version(tmp_path))
    assert (await restore(app.settings, backup)).plays == 40
    assert await versions.stored(app.db) == "9999"
    assert backup.read_bytes() == before


def from_the_future(file):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: file.unlink(), "There is no file"),
        (lambda file: file.write_bytes(b""), "not an Auxcord backup"),
        (lambda file: file.write_text("a shopping list\n" * 99), "not an Auxcord backup"),
        (lambda file: os.truncate(file, file.stat().st_size // 2), "is damaged"),
        (with_a_play_given_to_nobody, "is damaged"),
        (from_the_future, "newer Auxcord"),
    ],
)
async def test_a_bad_backup_changes_nothing(app, backup, spoil, words):
    before = await every_row(app.db, but=())
    spoil(backup)
    with pytest.raises(UserError, match=words):
        await restore(app.settings, backup)
    assert await every_row(app.db, but=()) == before
    assert list(backups.automatic_folder(app.settings).iterdir()) == []


@pytest.mark.sqlite_only
async def test_a_damaged_database_is_set_aside_and_replaced(app, backup):
    await app.db.close()
    app.db.file.write_bytes(b"not a database" * 999)
    restored = await restore(app.settings, backup)
    assert restored.plays == 40
    assert restored.replaced.read_bytes().startswith(b"not a database")


@pytest.mark.sqlite_only
async def test_every_table_moves_to_postgresql_and_back(app, postgres_url, tmp_path):
    await fill(app)
    rows = await every_row(app.db)
    await backups.take(app.db, there := tmp_path / "there.db")

    on_postgresql = Settings(database_url=postgres_url)
    await restore(on_postgresql, there)
    async with open_app(on_postgresql) as moved:
        assert await every_row(moved.db) == rows | {"player_tokens": []}  # a restore takes none from a backup
        await backups.take(moved.db, back := tmp_path / "back.db")
        await join_with_history(moved, CAI)  # new rows get ids that are free
    await restore(app.settings, back)
    assert await every_row(app.db) == rows


async def test_nightly_backups_are_taken_and_only_automatic_ones_expire(app, clock, backup):
    background = Background(app)
    maintenance.keep_up(app, background)
    old, recent = [await backups.take_automatic(app.db, app.settings, label) for label in ("old", "recent")]
    manual = backup.rename(backups.manual_folder(app.settings) / "manual.db")
    for path, days in ((old, 8), (recent, 6), (manual, 800)):
        age(path, days)

    await maintenance.tidy(app)
    clock.advance(days=1)
    for _ in range(2):
        await background.run_due(maintenance.NIGHTLY_JOB)
    labels = sorted(path.name.split("-")[-2] for path in backups.automatic_folder(app.settings).iterdir())
    assert labels == ["nightly", "recent"]
    assert manual.exists()

    age(recent, 8)
    await maintenance.tidy(app)
    assert not recent.exists()


async def test_old_backups_stay_while_a_new_one_is_overdue(app, clock):
    only = await backups.take_automatic(app.db, app.settings, "only")
    await maintenance.tidy(app)
    age(only, 30)
    clock.advance(days=30)
    await maintenance.tidy(app)
    assert only.exists()


@pytest.mark.sqlite_only
async def test_a_large_file_is_rewritten_in_the_night_after_an_erasure(app, backup, monkeypatch):
    async def free_pages():
        async with app.db.read() as conn:
            return (await conn.exec_driver_sql("PRAGMA freelist_count")).scalar()

    monkeypatch.setattr(database, "QUICK_REWRITE_BYTES", 0)
    await join_with_history(app, CAI, 2000, artist="Another Rarity")
    await consent.erase(app, CAI)
    assert await free_pages() > 0
    await maintenance.rewrite(app, None)
    assert await free_pages() == 0
    assert files_holding(app.settings.data_dir, "Another Rarity") == []


@pytest.mark.sqlite_only
def test_a_backup_from_the_wrong_data_folder_is_refused(auxcord):
    assert "There is no database" in auxcord("backup").err


def test_the_commands(auxcord, tmp_path):
    auxcord("doctor")
    made = auxcord("backup", "--json").json
    assert made["file"].startswith(str(tmp_path / "data" / "backups"))
    assert "exists already" in auxcord("backup", made["file"]).err
    assert "There is no folder" in auxcord("backup", tmp_path / "missing" / "backup.db").err
    assert auxcord("backup", "here.db").out == "here.db\n"
    assert (tmp_path / "here.db").stat().st_mode & 0o777 == 0o600
    assert auxcord("restore", "here.db").out.startswith("Restored 0 members and 0 plays.")
