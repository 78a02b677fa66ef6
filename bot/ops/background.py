"""Work that goes on beside commands. A failure is logged, shown in `failing`, and tried again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial

from bot.app import App
from bot.db.faults import explain
from bot.errors import UserError
from bot.ops import backoff
from bot.ops.sql import jobs
from bot.ops.sql.jobs import Job

log = logging.getLogger(__name__)

Handler = Callable[[Job], Awaitable[datetime | None]]  # returns when to run the job again, if ever

JOB_POLL_S = 2
PAUSE_AFTER_FAILURE_S = 2


class Background:
    def __init__(self, app: App) -> None:
        self.failing: dict[str, str] = {}  # loops whose latest round failed, with the kind of error
        self._app = app
        self._loops: dict[str, tuple[float, Callable[[], Awaitable[object]]]] = {}
        self._handlers: dict[str, Handler] = {}

    def every(self, seconds: float, name: str, work: Callable[[], Awaitable[object]]) -> None:
        """Repeat `work` in this process."""
        self._loops[name] = seconds, work

    def handle(self, kind: str, handler: Handler) -> None:
        """Run the stored jobs of one kind as they fall due, each in one process. A crash runs a job again."""
        self._handlers[kind] = handler
        self.every(JOB_POLL_S, kind, partial(self.run_due, kind))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for name, (seconds, work) in self._loops.items():
                tasks.create_task(self._repeat(name, seconds, work), name=name)

    async def run_due(self, kind: str) -> None:
        db = self._app.db
        async with db.read() as conn:
            due = await jobs.due(conn, kind, self._app.clock())
        for job in due:
            async with db.claim(f"{kind} {job.key}") as mine:
                async with db.read() as conn:
                    still_due = await jobs.get(conn, kind, job.key) == job
                if mine and still_due:
                    await self._run_job(job)

    async def _run_job(self, job: Job) -> None:
        try:
            again_at, failures = await self._handlers[job.kind](job), 0
        except BaseException as error:
            _pass_on_if_stopping(error)
            log.exception("A %s job failed and will be tried again", job.kind)
            again_at = self._app.clock() + backoff.after_failures(job.failures)
            failures = job.failures + 1
        async with self._app.db.write() as conn:
            await jobs.finish(conn, job, again_at, failures)

    async def _repeat(self, name: str, seconds: float, work: Callable[[], Awaitable[object]]) -> None:
        while True:
            try:
                await work()
            except BaseException as error:
                _pass_on_if_stopping(error)
                if name not in self.failing:
                    cause = explain(error) or (isinstance(error, UserError) and str(error)) or ""
                    log.error(
                        "The background task '%s' failed and will keep trying. %s", name, cause, exc_info=not cause
                    )
                self.failing[name] = type(error).__name__
                await asyncio.sleep(PAUSE_AFTER_FAILURE_S)
            else:
                if self.failing.pop(name, None):
                    log.info("The background task '%s' works again", name)
            await asyncio.sleep(seconds)


def _pass_on_if_stopping(error: BaseException) -> None:
    """Not every failure is an `Exception`: polars panics, and awaiting a cancelled task would end a loop silently."""
    task = asyncio.current_task()
    if isinstance(error, KeyboardInterrupt | SystemExit | GeneratorExit) or (task and task.cancelling()):
        raise error
