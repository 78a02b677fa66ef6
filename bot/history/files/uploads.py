"""Single-use links to the upload page, for exports that are too large for Discord."""

import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from bot.app import App
from bot.errors import UserError
from bot.history.sql import upload_links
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


@dataclass
class Visit:
    """One use of a link."""

    member: int
    folder: Path  # for the files, and deleted afterwards
    spent: bool = False  # unless this is set, the link works again afterwards


async def link(app: App, ctx: RequestContext) -> UploadLink:
    expires_at = app.clock() + LIFETIME
    async with app.db.write() as conn:
        secret = await upload_links.issue(conn, ctx.id, expires_at)
    site = str(app.settings.public_url or f"http://127.0.0.1:{app.settings.web_port}").rstrip("/")
    # After the #, the secret reaches no proxy's log and no link preview.
    return UploadLink(f"{site}/upload/#{secret}", expires_at, local=app.settings.public_url is None)


async def owner(app: App, secret: str) -> int:
    async with app.db.read() as conn:
        member = await upload_links.owner(conn, secret, app.clock())
    if member is None:
        raise UserError(DEAD_LINK)
    return member


@asynccontextmanager
async def visit(app: App, secret: str) -> AsyncIterator[Visit]:
    """Use a link. Nobody else can use it meanwhile."""
    member = await owner(app, secret)
    async with app.db.write() as conn:
        if not await upload_links.mark(conn, secret, used=True):
            raise UserError(DEAD_LINK)
    _folder(app.settings).mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_folder(app.settings)) as folder:
        this = Visit(member, Path(folder))
        try:
            yield this
        finally:
            if not this.spent:
                async with app.db.write() as conn:
                    await upload_links.mark(conn, secret, used=False)


def check_room(settings: Settings, size: int) -> None:
    """Call it before each write too, since other uploads share the disk."""
    if shutil.disk_usage(settings.data_dir).free < size + SPARE_BYTES:
        raise UserError("The bot's disk has no room for this upload. Tell whoever runs it.")


def clear_leftovers(settings: Settings) -> None:
    """Delete the files of uploads that a crash cut short. Call it only when starting the bot."""
    shutil.rmtree(_folder(settings), ignore_errors=True)


def _folder(settings: Settings) -> Path:
    return settings.data_dir / f"uploads-{settings.shard_ids[0]}"  # processes may share a data folder, never a shard
