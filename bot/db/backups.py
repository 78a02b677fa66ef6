"""Taking backups. A backup is one SQLite file, whichever database it comes from."""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.clock import DAY_S, wall_clock
from bot.db import copying, versions
from bot.db.database import Database, sqlite_url
from bot.errors import UserError
from bot.settings import Settings

DRAFT = "unfinished-"


def automatic_folder(settings: Settings) -> Path:
    """The folder of backups that are deleted when they grow old."""
    folder = manual_folder(settings) / "automatic"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def manual_folder(settings: Settings) -> Path:
    folder = settings.data_dir / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def file_name(label: str) -> str:
    return f"{wall_clock():%Y-%m-%d-%H%M%S}-{label}-{secrets.token_hex(2)}.db"


async def take(db: Database, file: Path) -> None:
    """Save one consistent state while writers carry on. The file gets its name only once it is whole."""
    _check_place(file)
    with draft_in(file.parent) as draft:
        if db.file:
            async with db.engine.connect() as conn:
                await conn.exec_driver_sql("VACUUM INTO ?", (str(draft),))
        else:
            await _copy_from_postgresql(db, draft)
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        draft.replace(file)


async def take_automatic(db: Database, settings: Settings, label: str) -> Path:
    file = automatic_folder(settings) / file_name(label)
    await take(db, file)
    expire(settings)
    return file


def expire(settings: Settings) -> None:
    for path in (*automatic_folder(settings).iterdir(), *manual_folder(settings).glob(f"{DRAFT}*/")):
        if time.time() - path.stat().st_mtime > settings.backup_days * DAY_S:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)  # the draft of a process that was killed
            else:
                path.unlink(missing_ok=True)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An empty, private file, which goes afterwards along with SQLite's logs of it."""
    with tempfile.TemporaryDirectory(prefix=DRAFT, dir=folder) as drafts:
        draft = Path(drafts, "draft.db")
        draft.touch(mode=0o600)
        yield draft


def _check_place(file: Path) -> None:
    if file.exists():
        raise UserError(f"{file} exists already, and a backup never replaces a file. Choose another name.")
    if not file.parent.is_dir():
        raise UserError(f"There is no folder {file.parent} to put the backup in.")


async def _copy_from_postgresql(db: Database, file: Path) -> None:
    async with Database(sqlite_url(file), foreign_keys=False) as copy:
        await versions.upgrade(copy, await versions.stored(db) or "head")
        async with db.read() as source, copy.write() as target:
            await copying.replace_rows(source, target)
