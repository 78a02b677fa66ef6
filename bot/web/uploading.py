"""The upload page. Its request is answered with lines of JSON: news of the import, then the outcome."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from bot.app import App
from bot.db.faults import explain
from bot.errors import UserError
from bot.history.files import importing, uploads
from bot.history.files.importing import ImportProgress, Upload
from bot.history.files.limits import MAX_FILE_BYTES, MB
from bot.history.files.words import outcome_lines
from bot.ops.member_queue import MemberQueue

log = logging.getLogger(__name__)

PAGE = Path(__file__).parent / "page"
MOST_FILES = 100
MOST_BYTES = MAX_FILE_BYTES  # of all the files together
UPLOADS_AT_ONCE = 10
SLOWEST_UPLOAD_S = 3600
CHUNK_BYTES = 2**20
TOO_LARGE = f"One upload can hold {MOST_FILES} files and {MOST_BYTES // MB:,} MB. Zip the files, or send fewer."

Tell = Callable[[dict[str, object]], Awaitable[None]]


def routes(app: App) -> list[web.AbstractRouteDef]:
    turns = MemberQueue("upload", at_once=UPLOADS_AT_ONCE, places=UPLOADS_AT_ONCE)

    async def page(_request: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE / "index.html")

    async def describe(request: web.Request) -> web.Response:
        try:
            await uploads.owner(app, _secret(request))
        except UserError as refusal:
            return web.json_response({"error": str(refusal)}, status=403)
        return web.json_response({"most_files": MOST_FILES, "most_bytes": MOST_BYTES, "too_large": TOO_LARGE})

    async def receive(request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson", "X-Accel-Buffering": "no"})

        async def tell(news: dict[str, object], status: int = 200) -> None:
            with suppress(ConnectionError):  # the import goes on if the page is closed
                if not response.prepared:
                    response.set_status(status)
                    await response.prepare(request)
                await response.write(f"{json.dumps(news)}\n".encode())

        try:
            await tell(await _import(app, turns, request, tell))
        except UserError as refusal:
            await tell({"error": str(refusal)}, status=400)
        except Exception as error:
            log.exception("An upload failed")
            await tell({"error": explain(error) or "Something went wrong on the bot's side. Try again."}, status=500)
        return response

    return [
        web.get("/upload/", page),
        web.static("/upload/page", PAGE),
        web.get("/upload/files", describe),
        web.post("/upload/files", receive),
    ]


async def _import(app: App, turns: MemberQueue, request: web.Request, tell: Tell) -> dict[str, object]:
    async def report(progress: ImportProgress) -> None:
        await tell({"progress": asdict(progress)})

    if request.content_length is None or request.content_length > MOST_BYTES + MB:  # the form has bytes of its own
        raise UserError(TOO_LARGE)
    async with uploads.visit(app, _secret(request)) as visit, turns.take(visit.member):
        uploads.check_room(app.settings, request.content_length)
        try:
            async with asyncio.timeout(SLOWEST_UPLOAD_S):
                files = await _save(app, request, visit.folder)
        except (ValueError, ConnectionError, TimeoutError, HttpProcessingError):
            raise UserError("The upload did not arrive whole, and nothing of it was stored. Try again.") from None
        await tell({"waiting": True})
        outcome = await importing.import_uploads(app, visit.member, files, report)
        visit.spent = bool(outcome.imported)
    return {"lines": outcome_lines(outcome), "imported": visit.spent}


async def _save(app: App, request: web.Request, folder: Path) -> list[Upload]:
    files: list[Upload] = []
    if request.content_type == "multipart/form-data" and "Content-Encoding" not in request.headers:
        async for part in await request.multipart():
            if len(files) == MOST_FILES:
                raise UserError(TOO_LARGE)
            if isinstance(part, BodyPartReader) and part.filename:
                path = folder / str(len(files))  # the sender's name for it is only ever shown
                with path.open("wb") as file:
                    while chunk := await part.read_chunk(CHUNK_BYTES):
                        uploads.check_room(app.settings, len(chunk))
                        await asyncio.to_thread(file.write, chunk)
                files.append(Upload(_storable(part.filename), partial(_at_hand, path)))
    if not files:
        raise UserError("Choose a file to import.")
    return files


async def _at_hand(path: Path) -> Path:
    return path


def _storable(name: str) -> str:
    return "".join(filter(str.isprintable, name))[:255] or "upload"


def _secret(request: web.Request) -> str:
    return request.headers.get("X-Upload-Link", "")  # not Authorization, which a proxy's own log-in may need
