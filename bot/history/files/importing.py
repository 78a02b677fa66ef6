"""Importing files for a member or into the catalog, and listing and undoing imports."""

import asyncio
import gc
import multiprocessing
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from bot.app import App
from bot.db.database import Database
from bot.db.opening import open_database
from bot.errors import UserError
from bot.history.files import capped, rereading, storing, totals
from bot.history.files.contents import Contents
from bot.history.files.parts import File
from bot.history.files.reader import Reader
from bot.history.files.reading import read_file
from bot.history.files.storing import Imported, Owner, Progress, RowCounts, Stopped
from bot.history.sql import origins
from bot.history.sql import totals as stored_totals
from bot.history.sql.origins import Origin
from bot.members import consent
from bot.members.sql import members
from bot.members.sql.members import Member
from bot.ops.worker import in_worker
from bot.settings import Settings

Reading = Callable[[File, str], Awaitable[list[Contents]]]  # given the member's time zone

PROGRESS_EVERY_S = 2.0
MOST_NOTES = 3
REPLACED = "It replaces your earlier import of this file, and corrects whatever that misread."
# What to do about a file whose rows were all left out, by the commonest reason.
ADVICE = {
    "video": "Send the whole zip, or its files of music: Spotify's begin with Streaming_History_Audio.",
    "podcast": "Send the whole zip, or its files of music: Spotify's begin with StreamingHistory_music.",
    "no artist": "A song needs an artist and a title. Export the list with both, as CSV or XSPF.",
    "impossible time": "Plays must be from 2000 or later (2005 in a Rockbox log), and not from the future.",
}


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
class ImportOutcome:
    """Each file stands alone: a broken one stores nothing, and does not stop the others."""

    imported: list[Imported] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    empty: list[Imported] = field(default_factory=list)  # files that were refused because every row was left out

    @property
    def has_history(self) -> bool:
        return any(not each.playlists for each in self.imported)

    @property
    def tally(self) -> RowCounts:
        return sum((each.tally for each in self.imported + self.empty), RowCounts())


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    sources: list[str]
    created_at: datetime
    rows: int
    finished: bool


async def import_paths(
    app: App,
    member: int | None,
    paths: Sequence[Path],
    progress: Callable[[ImportProgress], None],
    reader: Reader | None = None,
) -> ImportOutcome:
    """Store from this process, for a member or, with None, into the catalog."""
    owner = None if member is None else await _owner(app, member)
    reader = reader or Reader(capped.reading_worker())

    async def store(file: File) -> Imported:
        progress(ImportProgress(file.name))
        return await _import_file(
            app.db, reader.read, owner, file, app.clock(), lambda *at: progress(ImportProgress(file.name, *at))
        )

    async with reader.worker:
        return await _each([partial(store, File.at(path)) for path in paths])


async def import_uploads(
    app: App, member: int, uploads: Sequence[Upload], progress: Callable[[ImportProgress], Awaitable[None]]
) -> ImportOutcome:
    """Import for a member who has run /start, in a worker process, once it is their turn."""
    owner = await _owner(app, member)
    if owner.started_at is None:
        raise UserError("Run /start first. Until then, Auxcord stores nothing of yours.")

    async def store(upload: Upload) -> Imported:
        await progress(ImportProgress(upload.name))
        file = File(upload.name, await upload.fetch())
        async with app.workers:
            return await _in_worker(app, owner, file, progress)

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
    await _undo(app.db, parts)
    await consent.scrub_now(app)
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


async def _each(steps: Sequence[Callable[[], Awaitable[Imported]]]) -> ImportOutcome:
    outcome = ImportOutcome()
    for step in steps:
        try:
            imported = await step()
        except UserError as refusal:
            outcome.refusals.append(str(refusal))
            if isinstance(refusal, Stopped):
                break
        else:
            if imported.tally.read and imported.tally.read == imported.tally.left_out.total() and not imported.choices:
                outcome.empty.append(imported)
                outcome.refusals.append(_all_left_out(imported))
            else:
                outcome.imported.append(imported)
    return outcome


def _all_left_out(imported: Imported) -> str:
    reasons = imported.tally.left_out.most_common()
    counts = ", ".join(f"{reason}: {count:,}" for reason, count in reasons)
    refusal = f"{imported.name}: every row was left out ({counts}), so nothing from it was stored."
    return f"{refusal} {ADVICE.get(reasons[0][0], '')}".strip()


async def _import_file(
    db: Database, reading: Reading, owner: Owner | None, file: File, now: datetime, progress: Progress
) -> Imported:
    """A member's file is read in a capped worker, and held to their totals. The operator's catalog is neither."""
    if owner is None:
        read = read_file(file)
        return replace(_described(await storing.store(db, None, file, read, now, progress), read), playlists=0)

    async with db.read() as conn:
        timezone = (await members.get(conn, owner.id) or Member(owner.id)).timezone
        before, earlier = await stored_totals.of(conn, owner.id), await origins.of(conn, owner.id)
    hashing = asyncio.gather(asyncio.to_thread(lambda: file.digest), return_exceptions=True)  # while the worker reads
    read = await reading(file, timezone)
    await hashing
    totals.check(file.name, totals.of_file(read), before)
    imported = _described(await storing.store(db, owner, file, read, now, progress), read)
    async with db.read() as conn:
        after = await stored_totals.of(conn, owner.id)
        parts = _by_file(await origins.of(conn, owner.id)).get(imported.id or 0, [])
    if parts and (outdated := rereading.earlier_readings(earlier, parts[0].digest or "")):
        await _undo(db, outdated)
        return replace(imported, notes=(*imported.notes, REPLACED))
    try:
        totals.check(file.name, after, before)  # how much of the file was known already shows only once it is stored
    except UserError:
        await _undo(db, [part for part in parts if part not in earlier])
        raise
    return imported


async def _undo(db: Database, parts: list[Origin]) -> None:
    for part in reversed(parts):
        await origins.undo_in_batches(db, part.id)


def _described(imported: Imported, read: list[Contents]) -> Imported:
    lists = [one.rows["playlist"].n_unique() for one in read if "playlist" in one.rows.columns and one.rows.height]
    has_plays = any(one.holds_plays and one.rows.height for one in read)
    return replace(
        imported,
        notes=tuple(note for one in read for note in one.notes)[:MOST_NOTES],
        repeats=min(sum(one.repeats for one in read), imported.tally.duplicates),
        playlists=0 if has_plays else sum(lists),
    )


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
    gc.freeze()  # as at the command line
    reading = partial(capped.read, read_file)  # its worker ends before the rows are stored, which frees its memory
    async with await open_database(settings) as db:
        return await _import_file(db, reading, owner, file, now, lambda *at: reporter.send(at))
