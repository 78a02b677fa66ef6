"""The upload page. A POST sends files and is answered when they are imported; a GET says how far that has come."""

import asyncio
import logging
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from bot.app import App
from bot.db.faults import explain
from bot.errors import UserError
from bot.history.files import importing, uploads, words
from bot.history.files.importing import ImportOutcome, ImportProgress, Upload
from bot.history.files.limits import MAX_FILE_BYTES, MB
from bot.history.sql.upload_links import StoredUploadLink
from bot.ops.member_queue import MemberQueue

log = logging.getLogger(__name__)

PAGE = Path(__file__).parent / "page"
MOST_FILES = 100
MOST_BYTES = MAX_FILE_BYTES  # of all the files together
UPLOADS_AT_ONCE = 10
SLOWEST_UPLOAD_S = 3600
CHUNK_BYTES = 2**20
TOO_LARGE = f"One upload can hold {MOST_FILES} files and {MOST_BYTES // MB:,} MB. Zip the files, or send fewer."
LIMITS = {"most_files": MOST_FILES, "most_bytes": MOST_BYTES, "too_large": TOO_LARGE}
BROWSER_ESCAPES = {"%22": '"', "%0D": "", "%0A": " "}  # in a file's name


@dataclass
class UploadAttempt:
    """The latest upload by one link. It holds names from the files, so it is kept in memory only."""

    number: int
    news: dict[str, object]  # `waiting` or `progress` while it runs, then `error` or what `_result` gives
    ended_at: datetime | None = None


class UploadPage:
    def __init__(self, app: App) -> None:
        self._app = app
        self._turns = MemberQueue("upload", at_once=UPLOADS_AT_ONCE, places=UPLOADS_AT_ONCE)
        self._attempts: dict[str, UploadAttempt] = {}  # by the link's digest

    async def describe(self, request: web.Request) -> web.Response:
        try:
            return web.json_response(await self._state(request))
        except UserError as refusal:
            return web.json_response({"error": str(refusal)}, status=403)

    async def receive(self, request: web.Request) -> web.Response:
        try:
            link = await uploads.find(self._app, _secret(request))
            async with self._turns.take(link.member):
                if not link.is_open(self._app.clock()):
                    raise UserError(uploads.DEAD_LINK)
                news = await self._attempt(request, link)
        except UserError as refusal:
            news = {"error": str(refusal)}
        return web.json_response(news, status=400 if "error" in news else 200)

    async def _state(self, request: web.Request) -> dict[str, object]:
        """A result can be seen for as long again as a link lasts."""
        link, now = await uploads.find(self._app, _secret(request)), self._app.clock()
        self._forget_old_attempts()
        attempt = self._attempts.get(link.digest, UploadAttempt(0, {}))
        if not attempt.number and not link.is_open(now):
            raise UserError(uploads.DEAD_LINK)
        return {**LIMITS, "open": link.is_open(now), "attempt": attempt.number, **attempt.news}

    async def _attempt(self, request: web.Request, link: StoredUploadLink) -> dict[str, object]:
        """Runs to its end even if the page is closed, or a proxy stops waiting."""
        self._forget_old_attempts()
        last = self._attempts.get(link.digest)
        attempt = self._attempts[link.digest] = UploadAttempt(last.number + 1 if last else 1, {"waiting": "upload"})
        try:
            attempt.news = _result(await _import(self._app, request, link, attempt))
        except UserError as refusal:
            attempt.news = {"error": str(refusal)}
        except Exception as error:
            log.exception("An upload failed")
            attempt.news = {"error": explain(error) or "Something went wrong on the bot's side. Try again."}
        attempt.ended_at = self._app.clock()
        return attempt.news

    def _forget_old_attempts(self) -> None:
        oldest = self._app.clock() - uploads.LIFETIME
        self._attempts = {key: one for key, one in self._attempts.items() if not one.ended_at or one.ended_at > oldest}


def routes(app: App) -> list[web.AbstractRouteDef]:
    async def with_slash(_request: web.Request) -> web.Response:
        raise web.HTTPFound("upload/")  # relative, since a proxy may serve the site under a path of its own

    async def index(_request: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE / "index.html")

    page = UploadPage(app)
    return [
        web.get("/upload", with_slash),
        web.get("/upload/", index),
        web.static("/upload/page", PAGE),
        web.get("/upload/files", page.describe),
        web.post("/upload/files", page.receive),
    ]


async def _import(app: App, request: web.Request, link: StoredUploadLink, attempt: UploadAttempt) -> ImportOutcome:
    async def report(progress: ImportProgress) -> None:
        attempt.news = {"progress": asdict(progress)}

    if (request.content_length or 0) > MOST_BYTES + MB:  # the form has bytes of its own
        raise UserError(TOO_LARGE)
    with uploads.temporary_folder(app.settings) as folder:
        uploads.check_room(app.settings, request.content_length or 0)
        try:
            async with asyncio.timeout(SLOWEST_UPLOAD_S):
                files = await _save(app, request, folder)
        except (ValueError, ConnectionError, TimeoutError, HttpProcessingError):
            raise UserError("The upload did not arrive whole, and nothing of it was stored. Try again.") from None
        attempt.news = {"waiting": "turn"}
        outcome = await importing.import_uploads(app, link.member, files, report)
    await uploads.spend_if_done(app, link, outcome)
    return outcome


def _result(outcome: ImportOutcome) -> dict[str, object]:
    return {
        "headline": words.headline(outcome),
        "refusals": outcome.refusals,
        "lines": [f"{each.name}: {words.account(each)}" for each in outcome.imported],
        "next": words.next_step(outcome),
    }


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
                        if request.content.total_bytes > MOST_BYTES + MB:  # a proxy may not state the length
                            raise UserError(TOO_LARGE)
                        uploads.check_room(app.settings, len(chunk))
                        await asyncio.to_thread(file.write, chunk)
                files.append(Upload(_storable(part.filename), partial(_at_hand, path)))
    if not files:
        raise UserError("Choose a file to import.")
    return files


async def _at_hand(path: Path) -> Path:
    return path


def _storable(name: str) -> str:
    for escaped, character in BROWSER_ESCAPES.items():
        name = name.replace(escaped, character)
    return "".join(filter(str.isprintable, name))[:255] or "upload"


def _secret(request: web.Request) -> str:
    return request.headers.get("X-Upload-Link", "")  # not Authorization, which a proxy's own log-in may need
