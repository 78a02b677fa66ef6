"""Runs slow, CPU-bound work in a process of its own, so that it stalls nothing and gives its memory back."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar, TypeVarTuple

from bot.db.faults import explain
from bot.errors import UserError

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


async def in_worker(work: Callable[[*Arguments], Coroutine[Any, Any, Result]], *arguments: *Arguments) -> Result:
    """Await `work(*arguments)` in a new process, which ends if this call is cancelled or this process dies."""
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(1, context, initializer=_live_while_held, initargs=(lifeline,))
    try:
        return await asyncio.wrap_future(pool.submit(_run, partial(work, *arguments)))
    except BrokenProcessPool:
        raise UserError("A worker process died, perhaps for lack of memory. Nothing is lost: try again.") from None
    finally:
        pool.shutdown(wait=False)
        lifeline.close()
        held.close()


def _run(work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
    try:
        return asyncio.run(work())
    except Exception as error:
        if words := explain(error):  # a driver's error code would not survive the way back
            raise UserError(words) from None
        raise


def _live_while_held(lifeline: Connection) -> None:
    def watch() -> None:
        lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()
