"""One model as a cache of the database: loaded or built on first use, current at every use, rebuilt when stale."""

import asyncio
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar, cast

from bot.clock import Clock
from bot.db.database import SERVING_CACHE_MB, Database, database_url
from bot.errors import UserError
from bot.model_cache import files
from bot.model_cache.models import Model
from bot.model_cache.watermark import Watermark
from bot.ops.worker import in_worker
from bot.settings import Settings

Kind = TypeVar("Kind", bound=Model)
Answer = TypeVar("Answer")

PAUSE_PER_BUILD_SECOND = 10  # rebuilding takes at most a tenth of one core
REFIT_NICENESS = 10  # while the old model answers, commands come first


@dataclass(frozen=True)
class ModelSpec(Generic[Kind]):
    kind: type[Kind]
    owner: int | None
    path: Path

    async def build(self, db: Database, now: datetime) -> Kind | None:
        """Build and save the model. None, with nothing saved, if a member was erased meanwhile."""
        model = await self.kind.build(db, self.owner, now)
        await asyncio.to_thread(files.save, model, self.path)
        return await self._unless_forbidden(model, db)

    async def build_apart(self, settings: Settings, now: datetime, give_way: bool) -> bytes:
        """For a worker process. Returns the version of the code that it ran."""
        if give_way and sys.platform != "win32":
            os.nice(REFIT_NICENESS)
        async with Database(database_url(settings), cache_mb=SERVING_CACHE_MB) as db:
            await self.build(db, now)
        return files.code_version()

    async def answer_apart(self, settings: Settings, question: Callable[[Kind], Answer]) -> tuple[Answer] | None:
        """For a worker process: the answer of the saved model, brought up to date. None if none is saved."""
        async with Database(database_url(settings)) as db:
            model = await self.load(db)
            return (question(model),) if model and await catch_up(model, db) else None

    async def load(self, db: Database, *, verify: bool = False) -> Kind | None:
        """The saved model, unless it may hold an erased member."""
        model = await asyncio.to_thread(files.load, self.path, verify=verify)
        return await self._unless_forbidden(cast(Kind, model), db) if model else None

    async def _unless_forbidden(self, saved: Kind, db: Database) -> Kind | None:
        async with db.read() as conn:
            if (await Watermark.read(conn)).forbid(saved.built):
                self.path.unlink(missing_ok=True)
                return None
        return saved


async def catch_up(model: Model, db: Database) -> bool:
    """Bring the model up to date. False if a backup was restored, so that its ids mean nothing now."""
    async with db.read() as conn:
        marks = await Watermark.read(conn)
        if marks.database != model.built.database:
            return False
        if marks != model.seen:
            await model.catch_up(conn, marks)
            model.seen = marks
    return True


class Cache(Generic[Kind]):
    def __init__(
        self,
        spec: ModelSpec[Kind],
        settings: Settings,
        db: Database,
        clock: Clock,
        workers: asyncio.Semaphore,
        refits: asyncio.Lock,
        *,
        serving: bool,
    ) -> None:
        self._spec, self._settings, self._db, self._clock, self._serving = spec, settings, db, clock, serving
        self._workers = workers
        self._refits = refits  # shared by all models, so that their workers' memory does not add up
        self._apart = asyncio.Lock()  # each worker holds a copy of the model
        self._model: Kind | None = None
        self._in_use = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1)  # so that a question waits even for one whose asker was cancelled
        self._next_build = 0.0
        self._failure: Exception | None = None
        self.replacements = 0  # how often a rebuilt model has taken over from one that was answering

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    async def ask(self, question: Callable[[Kind], Answer]) -> Answer:
        async with self._in_use:
            model = await self._current()
            if not self._serving and self._needs_rebuild(model):
                model = self._model = await self._build()
            return await asyncio.get_running_loop().run_in_executor(self._thread, question, model)

    async def ask_apart(self, question: Callable[[Kind], Answer]) -> Answer:
        """`ask` a slow question, which must be picklable, of a copy in a worker, so that no other waits for it.

        Between an erasure and the refit after it nothing is saved, and the question takes its turn like any other.
        """
        if self._serving and self._spec.path.exists():
            async with self._apart, self._workers:
                found = await in_worker(self._spec.answer_apart, self._settings, question)
            if found:
                return found[0]
        return await self.ask(question)

    async def refresh(self) -> None:
        """Keep up with the database between questions, and rebuild while the old model still answers."""
        async with self._in_use:
            model = await self._current()
        if model.seen.forbid(model.built):
            self._spec.path.unlink(missing_ok=True)  # a process with another data folder may have done the erasing
        elif time.monotonic() < self._next_build or not model.is_stale(self._clock()):
            return
        async with self._refits:
            rebuilt = await self._build()
        async with self._in_use:
            self._model = rebuilt
            self.replacements += 1

    def _needs_rebuild(self, model: Kind) -> bool:
        return model.seen.forbid(model.built) or model.is_stale(self._clock())

    async def _current(self) -> Kind:
        model = self._model = self._model or await self._load() or await self._build()
        if await catch_up(model, self._db):
            return model
        self._model = None
        return await self._current()

    async def _load(self) -> Kind | None:
        """A server keeps its model for hours, and can afford to verify it. A single command cannot."""
        return await self._spec.load(self._db, verify=self._serving)

    async def _build(self) -> Kind:
        """An erasure meanwhile means starting over, after those who were waiting for a worker."""
        if not self._serving:
            return await self._spec.build(self._db, self._clock()) or await self._build()
        if self._failure and time.monotonic() < self._next_build:
            raise self._failure
        async with self._workers:
            await self._build_in_worker()
        return await self._load() or await self._build()

    async def _build_in_worker(self) -> None:
        started, self._failure = time.monotonic(), None
        give_way = self.is_loaded and self._settings.workers > 1  # otherwise someone may be waiting for it to end
        try:
            version = await in_worker(self._spec.build_apart, self._settings, self._clock(), give_way)
            if version != files.code_version():
                raise UserError("Auxcord's code has changed since it started. Whoever runs it should restart it.")
        except Exception as error:
            self._failure = error
            raise
        finally:
            self._next_build = time.monotonic() + PAUSE_PER_BUILD_SECOND * (time.monotonic() - started)
