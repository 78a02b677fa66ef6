"""Reading a member's file in a worker process, under limits on time and memory that grow with the file's size."""

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from bot.history.files.limits import MB, naming_file
from bot.history.files.parts import File
from bot.ops.worker import Limits, in_worker

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

# An empty file gets the first, and each MB as it was sent adds the second, up to the third. A zip may unpack 50-fold.
SECONDS = (30, 10, 300)
MEMORY_MB = (750, 100, 3_000)


async def read(reader: Callable[[File, *Arguments], Result], file: File, *arguments: *Arguments) -> Result:
    """Return `reader(file, *arguments)`. The caller's process receives all of the result, so `reader` must bound it."""
    with naming_file(file.name):
        megabytes = file.size() // MB
    seconds, memory = (min(least + more * megabytes, most) for least, more, most in (SECONDS, MEMORY_MB))
    return await in_worker(reader, file, *arguments, limits=Limits(seconds, memory), what=f"Reading {file.name}")
