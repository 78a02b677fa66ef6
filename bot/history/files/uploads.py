"""Private links to the upload page, for exports that are too large for Discord."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from bot.app import App
from bot.errors import UserError
from bot.history.files.importing import ImportOutcome
from bot.history.sql import upload_links
from bot.history.sql.upload_links import StoredUploadLink
from bot.members.context import RequestContext
from bot.settings import Settings

LIFETIME = timedelta(hours=1)
SPARE_BYTES = 500 * 2**20  # uploads never take the last of the database's disk
DEAD_LINK = "This link has expired or been used. Run /import file in Discord for a new one."


@dataclass(frozen=True)
class UploadLink:
    url: str
    expires_at: datetime
    local: bool  # it opens only on the bot's own machine


async def link(app: App, ctx: RequestContext) -> UploadLink:
    expires_at = app.clock() + LIFETIME
    async with app.db.write() as conn:
        secret = await upload_links.issue(conn, ctx.id, expires_at)
    # After the #, the secret reaches no proxy's log and no link preview.
    return UploadLink(f"{app.settings.site_url}/upload/#{secret}", expires_at, local=app.settings.public_url is None)


async def find(app: App, secret: str) -> StoredUploadLink:
    """The link, which may have expired or been used."""
    async with app.db.read() as conn:
        found = await upload_links.find(conn, secret)
    if found is None:
        raise UserError(DEAD_LINK)
    return found


async def spend_if_done(app: App, used: StoredUploadLink, outcome: ImportOutcome) -> None:
    """A link works until it has brought a history with no failure, so that a wrong file can be put right."""
    if outcome.has_history and not outcome.refusals:
        async with app.db.write() as conn:
            await upload_links.spend(conn, used)


@contextmanager
def temporary_folder(settings: Settings) -> Iterator[Path]:
    _folder(settings).mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_folder(settings)) as folder:
        yield Path(folder)


def check_room(settings: Settings, size: int) -> None:
    """Call it before each write too, since other uploads share the disk."""
    if shutil.disk_usage(settings.data_dir).free < size + SPARE_BYTES:
        raise UserError("The bot's disk has no room for this upload. Tell whoever runs it.")


def clear_leftovers(settings: Settings) -> None:
    """Delete the files of uploads that a crash cut short. Call it only when starting the bot."""
    shutil.rmtree(_folder(settings), ignore_errors=True)


def _folder(settings: Settings) -> Path:
    return settings.data_dir / f"uploads-{settings.shard_ids[0]}"  # processes may share a data folder, never a shard
