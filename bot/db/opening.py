"""Opening the database, which brings its schema up to date."""

import logging
import shutil

from bot.db import backups, file_locks, versions
from bot.db.database import BULK_CACHE_MB, SERVING_CACHE_MB, Database, database_url, write_lock
from bot.members.sql import erasures
from bot.ops.worker import in_worker
from bot.settings import Settings

log = logging.getLogger(__name__)


async def open_database(settings: Settings, *, serving: bool = False) -> Database:
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    db = Database(database_url(settings), cache_mb=SERVING_CACHE_MB if serving else BULK_CACHE_MB)
    try:
        if db.file and not db.file.exists():
            for file in (db.file, write_lock(db.file), file_locks.queue_of(write_lock(db.file))):
                file.touch(mode=0o600)  # SQLite gives its log the database's permissions
        await _migrate(db, settings, serving)
        if await erasures.reconcile(db, settings.data_dir):  # an older copy has been put in the database's place
            await db.scrub()
    except BaseException:
        await db.close()
        raise
    return db


async def _migrate(db: Database, settings: Settings, serving: bool) -> None:
    version = await versions.stored(db)
    if version == versions.known()[-1]:
        return
    backup = None if version is None else await backups.take_automatic(db, settings, "before-upgrade")
    if backup:
        log.info("Upgrading the database. Its present state is saved as %s", backup)
    try:
        # A service would hold Alembic, and what memory the upgrade took, for as long as it runs.
        await (in_worker(_upgrade, settings) if serving else versions.upgrade(db))
    except Exception as error:
        if backup and await versions.stored(db) == version:  # or else each restart would leave another copy
            backup.unlink()
        error.add_note("The upgrade failed, and the database is as it was.")
        raise
    if version is not None:  # what the upgrade dropped stays only in that backup
        shutil.rmtree(settings.data_dir / "models", ignore_errors=True)
        await db.scrub()


async def _upgrade(settings: Settings) -> None:
    async with Database(database_url(settings)) as db:
        await versions.upgrade(db)
