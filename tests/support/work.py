"""Functions for worker processes, which must be able to import them by name."""

import os
import re
import time
from pathlib import Path


def spin(started=None):
    """Runs for ages inside one C call, which lets no other thread run."""
    if started:
        Path(started).write_text(str(os.getpid()))
    re.fullmatch(r"(a+)+b", "a" * 100)


def grow():
    held = [b"x" * 2**20 for _ in range(400)]
    spin()
    return held


def fail(error):
    raise error


async def double(number):
    return 2 * number


def hold_until(started, released, model):
    """A question for the model that lasts until the file `released` exists. Returns the plays that it knows."""
    started.touch()
    while not released.exists():
        time.sleep(0.01)
    return {member: len(history) for member, history in model.corpus.histories.items()}
