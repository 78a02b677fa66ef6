"""Importing files for a member or into the catalog, and listing and undoing imports."""

import asyncio
import multiprocessing
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from bot.app import App
from bot.db.opening import open_database
from bot.errors import UserError
from bot.history.files import storing
from bot.history.files.parts import File
from bot.history.files.storing import Imported, Owner, Stopped, Tally
from bot.history.sql import origins
from bot.history.sql.origins import Origin
from bot.members.sql import members
from bot.ops.worker import in_worker
from bot.settings import Settings

PROGRESS_EVERY_S = 2.0


@dataclass(frozen=True)
class ImportProgress:
    name: str
    done: int = 0
    total: int = 0  # rows; 0 while the file is still being read


@dataclass(frozen=True)
class Upload:
    name: str
    fetch: Callable[[], Awaitable[Path | bytes]]  # called only when its turn comes


@dataclass
class Outcome:
    """Each file stands alone: a broken one stores nothing, and does not stop the others."""

    imported: list[Imported] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)

    @property
    def tally(self) -> Tally:
        return sum((each.tally for each in self.imported), Tally())


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    sources: list[str]
    created_at: datetime
    rows: int
    finished: bool


async def import_paths(
    app: App, member: int | None, paths: Sequence[Path], progress: Callable[[ImportProgress], None]
) -> Outcome:
    """Import in this process, for a member or, with None, into the catalog."""
    owner = None if member is None else await _owner(app, member)

    async def store(path: Path) -> Imported:
        name = path.name.encode(errors="replace").decode() or str(path)
        progress(ImportProgress(name))
        file = File(name, path)
        return await storing.import_file(
            app.db, owner, file, app.clock(), lambda *at: progress(ImportProgress(name, *at))
        )

    return await _each([partial(store, path) for path in paths])


async def import_uploads(
    app: App, member: int, uploads: Sequence[Upload], progress: Callable[[ImportProgress], Awaitable[None]]
) -> Outcome:
    """Import for a member who has run /start, in a worker process, once it is their turn."""
    owner = await _owner(app, member)
    if owner.started_at is None:
        raise UserError("Run /start first. Until then, Auxcord stores nothing of yours.")

    async def store(upload: Upload) -> Imported:
        await progress(ImportProgress(upload.name))
        return await _in_worker(app, owner, File(upload.name, await upload.fetch()), progress)

    async with app.transfers.take(member):
        return await _each([partial(store, upload) for upload in uploads])


async def imports(app: App, member: int | None) -> list[Import]:
    """The member's imported files or, with None, the catalog's. Newest first."""
    found = []
    async with app.db.read() as conn:
        for number, parts in _by_file(await origins.of(conn, member)).items():
            rows = sum([await origins.size(conn, part.id) for part in parts])
            sources, finished = [part.source for part in parts], all(part.finished for part in parts)
            found.append(Import(number, parts[0].name, sources, parts[0].created_at, rows, finished))
    return found[::-1]


async def undo(app: App, member: int | None, number: int) -> str:
    """Remove what one import alone brought. Returns its file's name."""
    async with app.db.read() as conn:
        parts = _by_file(await origins.of(conn, member)).get(number)
    if parts is None:
        raise UserError(f"There is no import number {number} to undo. The list of imports shows their numbers.")
    for part in reversed(parts):
        await origins.undo_in_batches(app.db, part.id)
    return parts[0].name


def _by_file(stored: list[Origin]) -> dict[int, list[Origin]]:
    """A file has one origin for each kind of thing in it, and goes by the number of the first."""
    files: dict[str, list[Origin]] = {}
    for origin in stored:
        if origin.digest:
            files.setdefault(origin.digest, []).append(origin)
    return {parts[0].id: parts for parts in files.values()}


async def _owner(app: App, member: int) -> Owner:
    async with app.db.read() as conn:
        return Owner.of(member, await members.get(conn, member))


async def _each(steps: Sequence[Callable[[], Awaitable[Imported]]]) -> Outcome:
    outcome = Outcome()
    for step in steps:
        try:
            outcome.imported.append(await step())
        except UserError as refusal:
            outcome.refusals.append(str(refusal))
            if isinstance(refusal, Stopped):
                break
    return outcome


async def _in_worker(
    app: App, owner: Owner, file: File, progress: Callable[[ImportProgress], Awaitable[None]]
) -> Imported:
    news, reporter = multiprocessing.Pipe(duplex=False)
    with news, reporter:
        work = asyncio.ensure_future(in_worker(_work, app.settings, owner, file, app.clock(), reporter))
        try:
            while not (await asyncio.wait([work], timeout=PROGRESS_EVERY_S))[0]:
                latest = None
                while news.poll():
                    latest = news.recv()
                if latest:
                    await progress(ImportProgress(file.name, *latest))
            return work.result()
        finally:
            work.cancel()


async def _work(settings: Settings, owner: Owner, file: File, now: datetime, reporter: Connection) -> Imported:
    async with await open_database(settings) as db:
        return await storing.import_file(db, owner, file, now, lambda *at: reporter.send(at))
