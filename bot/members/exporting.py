"""Everything that is stored of a member, in a form that can be imported again."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from bot.app import App
from bot.db.opening import open_database
from bot.errors import UserError
from bot.members import export_format
from bot.members.consent import NOTHING_STORED
from bot.members.sql import members
from bot.ops.worker import in_worker
from bot.settings import Settings

NAME = "auxcord-export"


async def document(app: App, member: int) -> bytes:
    """As JSON, made on the caller's event loop."""
    async with app.db.read() as conn:
        return await export_format.document(conn, member)


async def zipped(app: App, member: int) -> bytes:
    """As a zip, made in a worker process."""
    async with app.transfers.take(member):
        async with app.db.read() as conn:
            if await members.get(conn, member) is None:
                raise UserError(NOTHING_STORED)
        async with app.workers:
            return await in_worker(_zip, app.settings, member)


async def _zip(settings: Settings, member: int) -> bytes:
    async with await open_database(settings) as db, db.read() as conn:
        data = await export_format.document(conn, member)
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        archive.writestr(f"{NAME}.json", data)
    return packed.getvalue()
