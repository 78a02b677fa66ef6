"""Reading a member's files for an import. It imports no database code, so a read can begin while that loads."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from bot.history.files import capped
from bot.history.files.contents import Contents
from bot.history.files.parts import File
from bot.history.files.reading import read_file
from bot.history.files.recognising import TimezoneNeeded
from bot.ops.worker import Worker


class Reader:
    """Reads files one after another in a `reading_worker`, which the caller closes."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self._ahead: dict[File, Future[list[Contents]]] = {}

    def read_ahead(self, file: File) -> None:
        """Start on the file that the next `read` will ask for. A thread keeps the worker to its limits meanwhile."""
        thread = ThreadPoolExecutor(1)
        self._ahead[file] = thread.submit(asyncio.run, capped.read_in(self.worker, read_file, file, None))
        thread.shutdown(wait=False)

    async def read(self, file: File, timezone: str) -> list[Contents]:
        if self._ahead:
            with suppress(TimezoneNeeded):
                return await asyncio.wrap_future(self._ahead.pop(file))
        return await capped.read_in(self.worker, read_file, file, timezone)
