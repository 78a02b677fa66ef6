"""Putting a backup in the database's place, in one step that a running bot follows."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Executable, column, delete, func, insert, select, table
from sqlalchemy.exc import DBAPIError

from bot.db import backups, copying, faults, state, versions
from bot.db.database import LOCK_WAIT_S, Connection, Database, database_url, sqlite_file, sqlite_url
from bot.db.locks import single_instance
from bot.db.opening import open_database
from bot.db.statements import upsert
from bot.db.tables import members as member_tables
from bot.db.tables.music import plays
from bot.db.tables.service import counters
from bot.errors import UserError
from bot.members.sql import erasures
from bot.ops.sql import carry_over
from bot.settings import Settings

SQLITE_SEQUENCE = table("sqlite_sequence", column("name"), column("seq"))


@dataclass(frozen=True)
class Restored:
    members: int
    plays: int
    erased_members: int  # in the backup, but erased since
    replaced: Path  # the database as it was just before


async def restore(settings: Settings, backup: Path) -> Restored:
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with backups.draft_in(backups.automatic_folder(settings)) as draft:
        await asyncio.to_thread(_fetch, backup, draft)
        async with Database(sqlite_url(draft)) as staged:
            await _check_and_upgrade(staged, backup)
            replaced = await _save_present_state(settings)
            async with await open_database(settings) as db:
                if erased := await erasures.reconcile(staged, settings.data_dir):
                    await staged.rewrite()
                await erasures.reconcile(db, settings.data_dir)  # the backup may list erasures that this lacks
                async with staged.read() as conn:
                    member_count = await conn.scalar(select(func.count()).select_from(member_tables.members))
                    play_count = await conn.scalar(select(func.count()).select_from(plays))
                await _replace(db, staged)
                erased += await erasures.reconcile(db, settings.data_dir)  # erasures made during the restore
    return Restored(member_count or 0, play_count or 0, erased, replaced)


def _fetch(backup: Path, draft: Path) -> None:
    if not backup.is_file():
        raise UserError(f"There is no file {backup}.")
    if backup.with_name(f"{backup.name}-wal").exists():
        raise UserError(f"{backup} is a database in use, not a backup. Make one from it with `auxcord backup`.")
    shutil.copyfile(backup, draft)


async def _check_and_upgrade(staged: Database, backup: Path) -> None:
    try:
        version = await versions.stored(staged, "backup")
        async with staged.read() as conn:
            whole = (await conn.exec_driver_sql("PRAGMA integrity_check(1)")).scalar() == "ok"
    except DBAPIError as error:
        if faults.explain(error) != faults.DAMAGED:
            raise
        version, whole = None, False
    if version is None or not whole:
        raise UserError(f"{backup} is damaged, or is not an Auxcord backup. Nothing was changed.")
    await versions.upgrade(staged)


async def _save_present_state(settings: Settings) -> Path:
    """Back the database up. A damaged SQLite file cannot be, so it is moved out of the way."""
    folder = backups.automatic_folder(settings)
    try:
        async with await open_database(settings) as db:
            await backups.take(db, saved := folder / backups.file_name("before-restore"))
    except DBAPIError as error:
        url = database_url(settings)
        if faults.explain(error) != faults.DAMAGED or not (file := sqlite_file(url)):
            raise
        saved = folder / backups.file_name("damaged")
        async with single_instance(url, "The database file is damaged. Stop the bot, then restore again."):
            _move_with_logs(file, saved)
    return saved


def _move_with_logs(file: Path, to: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        if (part := Path(f"{file}{suffix}")).exists():
            Path(shutil.move(part, f"{to}{suffix}")).touch()  # it expires counting from now


async def _replace(db: Database, staged: Database) -> None:
    """Writers wait from the reading of the present choices to the end, so that none made meanwhile is lost."""
    if db.file:
        async with db.exclusive():
            async with db.read() as present:
                await _carry_over(present, staged)
            await asyncio.to_thread(_copy_pages, str(staged.file), str(db.file))
    else:
        async with db.write() as present:
            await _carry_over(present, staged)
            async with staged.read() as source:
                await copying.replace_rows(source, present)


async def _carry_over(present: Connection, staged: Database) -> None:
    async with staged.write() as restored:
        await _keep_issued_ids(present, restored)
        await carry_over.copy_choices(present, restored)
        await state.renew_identity(restored)


async def _keep_issued_ids(present: Connection, restored: Connection) -> None:
    """Buttons and imports under way may still hold an id from after the backup, so it must never mean another row."""
    highest = await _highest(present, restored, select(counters))
    await upsert(restored, counters, [{"name": name, "value": value} for name, value in highest.items()])
    if present.dialect.name == "sqlite" and (highest := await _highest(present, restored, select(SQLITE_SEQUENCE))):
        await restored.execute(delete(SQLITE_SEQUENCE))
        await restored.execute(insert(SQLITE_SEQUENCE).values(list(highest.items())))


async def _highest(one: Connection, other: Connection, named_numbers: Executable) -> dict[str, int]:
    rows = [tuple(row) for conn in (one, other) for row in await conn.execute(named_numbers)]
    return dict(sorted(rows))  # sorted, so the higher number wins for each name


def _copy_pages(source: str, target: str) -> None:
    def refuse_if_locked(status: int, _remaining: int, _pages: int) -> None:
        if status == sqlite3.SQLITE_BUSY:
            raise UserError(faults.LOCKED)

    with closing(sqlite3.connect(source)) as origin, closing(sqlite3.connect(target, timeout=LOCK_WAIT_S)) as live:
        origin.backup(live, progress=refuse_if_locked)
