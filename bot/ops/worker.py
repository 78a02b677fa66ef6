"""Worker processes, for work that is slow or reads a member's file: it stalls nothing and gives its memory back.

A worker imports this module and that of the function it runs, so what they import is its start-up time.
"""

import asyncio
import importlib
import inspect
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Self, TypeAlias, TypeVar, TypeVarTuple, overload

import psutil

from bot.db.faults import explain
from bot.errors import UserError
from bot.ops.heap import share_one_heap

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
AsyncWork: TypeAlias = Callable[[*Arguments], Coroutine[Any, Any, Result]]

CHECK_EVERY_S = 0.01
DIED = "A worker process died, perhaps for lack of memory. Nothing is lost: try again."


@dataclass(frozen=True)
class Limits:
    """For one call: its wall time, and the worker's resident memory."""

    seconds: float = math.inf
    memory_mb: float = math.inf


UNLIMITED = Limits()


class OverLimit(UserError):
    """The work passed one of its limits and was stopped."""


class Worker:
    """One process that runs one call at a time. It is killed on leaving `async with`, or if this process dies.

    The process starts on entering, and imports the module `preload` while the caller does something else.
    A call that is cancelled or passes a limit kills it, and the next call gets a new one.
    """

    def __init__(self, limits: Limits = UNLIMITED, preload: str | None = None) -> None:
        self.limits, self._preload = limits, preload
        self._running: tuple[BaseProcess, Connection] | None = None

    async def __aenter__(self) -> Self:
        self.start()
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self._kill()

    def start(self) -> tuple[BaseProcess, Connection]:
        """Start the process unless it is running. Whoever starts it before `async with` must also `close` it."""
        self._running = self._running or self._spawn()
        return self._running

    def close(self) -> None:
        if self._running:
            self._running[0].kill()

    @overload
    async def run(self, work: AsyncWork[*Arguments, Result], /, *arguments: *Arguments, what: str = ...) -> Result: ...
    @overload
    async def run(self, work: Callable[[*Arguments], Result], /, *arguments: *Arguments, what: str = ...) -> Result: ...
    async def run(self, work: Callable[[*Arguments], Any], /, *arguments: *Arguments, what: str = "That") -> Any:
        """Return `work(*arguments)`, awaited if it is async, or raise its error. `what` begins an `OverLimit`."""
        process, pipe = self.start()
        usage = psutil.Process(process.pid)
        try:
            await asyncio.to_thread(pipe.send, partial(work, *arguments))
            await self._watch(usage, pipe, what)
            result, failure, trace = await asyncio.to_thread(pipe.recv)
            if _memory_mb(usage) > self.limits.memory_mb / 2:  # leftover memory would count in the next call
                await self._kill()
        except BaseException as error:
            await self._kill()
            if isinstance(error, EOFError | OSError | psutil.NoSuchProcess):
                raise UserError(DIED) from None
            raise
        if failure:
            if trace:  # added here, because SQLAlchemy's errors lose their notes in pickling
                failure.add_note(f"In the worker:\n{trace}")
            raise failure
        return result

    async def _watch(self, usage: psutil.Process, pipe: Connection, what: str) -> None:
        """Wait for the answer. The limits are kept from outside, since a worker busy in C code runs no Python."""
        limits, began = self.limits, time.monotonic()
        while not pipe.poll():
            if time.monotonic() - began > limits.seconds:
                raise OverLimit(f"{what} takes more than {limits.seconds:g} seconds, which is the limit.")
            if _memory_mb(usage) > limits.memory_mb:
                raise OverLimit(f"{what} needs more than {limits.memory_mb:,.0f} MB of memory, which is the limit.")
            await asyncio.sleep(CHECK_EVERY_S)

    def _spawn(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs, self._preload))
            with _ctrl_c_held_back():
                process.start()
        return process, ours

    async def _kill(self) -> None:
        if self._running:
            (process, _), self._running = self._running, None  # the pipe closes once no thread uses it
            process.kill()
            await asyncio.to_thread(process.join)


@overload
async def in_worker(
    work: AsyncWork[*Arguments, Result], /, *arguments: *Arguments, limits: Limits = ..., what: str = ...
) -> Result: ...
@overload
async def in_worker(
    work: Callable[[*Arguments], Result], /, *arguments: *Arguments, limits: Limits = ..., what: str = ...
) -> Result: ...
async def in_worker(
    work: Callable[[*Arguments], Any], /, *arguments: *Arguments, limits: Limits = UNLIMITED, what: str = "That"
) -> Any:
    """One call in a `Worker` of its own."""
    async with Worker(limits) as worker:
        return await worker.run(work, *arguments, what=what)


def _memory_mb(usage: psutil.Process) -> float:
    return float(usage.memory_info().rss / 2**20)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process started meanwhile inherits this, so that Ctrl-C cannot interrupt it before it has reached `_serve`."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # which the first process would start, and that lets Ctrl-C through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, preload: str | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    share_one_heap()
    _end_with_parent()
    if preload:
        importlib.import_module(preload)
    while True:
        try:
            work = pipe.recv()
        except EOFError:
            return
        pipe.send(_outcome(work))


def _outcome(work: Callable[[], Any]) -> tuple[Any, Exception | None, str]:
    """The result, or else the error and, if that was unexpected, its traceback."""
    try:
        result = work()
        return asyncio.run(result) if inspect.iscoroutine(result) else result, None, ""
    except UserError as refusal:
        return None, refusal, ""
    except Exception as error:
        if words := explain(error):  # a driver's error code would not survive pickling
            return None, UserError(words), ""
        return None, error, traceback.format_exc()


def _end_with_parent() -> None:
    """The parent holds one end of a pipe, which closes however it dies."""
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        wait([parent.sentinel])
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":  # SIGIO also ends a worker whose C code holds the GIL
        import fcntl

        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
