"""Reading a member's file in a worker process, under limits on time and memory that grow with the file's size."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from bot.history.files.limits import MB, naming_file
from bot.history.files.parts import File
from bot.ops.worker import Limits, Worker

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

# An empty file gets the first, and each MB as it was sent adds the second, up to the third. A zip may unpack 50-fold.
SECONDS = (30, 10, 300)
MEMORY_MB = (750, 100, 3_000)


def reading_worker() -> Worker:
    """A worker for `read_in`. It takes half a second to start, so several files should share one."""
    return Worker(preload="bot.history.files.reading")


async def read(reader: Callable[[File, *Arguments], Result], file: File, *arguments: *Arguments) -> Result:
    """`read_in` a worker of its own."""
    async with reading_worker() as worker:
        return await read_in(worker, reader, file, *arguments)


async def read_in(
    worker: Worker, reader: Callable[[File, *Arguments], Result], file: File, *arguments: *Arguments
) -> Result:
    """Return `reader(file, *arguments)`. The caller's process receives all of the result, so `reader` must bound it."""
    with naming_file(file.name):
        megabytes = file.size() // MB
    worker.limits = Limits(*(min(least + more * megabytes, most) for least, more, most in (SECONDS, MEMORY_MB)))
    return await worker.run(reader, file, *arguments, what=f"Reading {file.name}")
