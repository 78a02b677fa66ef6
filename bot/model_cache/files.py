"""Saved models. They are pickles, so the data folder must be writable by its owner alone."""

import functools
import hashlib
import logging
import os
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from bot.members.sql import members
from bot.model_cache import pickling, sql
from bot.model_cache.models import Model

log = logging.getLogger(__name__)


def save(model: Model, path: Path) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.draft")
    try:
        with draft.open("wb") as file:
            file.write(code_version())
            pickling.dump(model, file)
        with suppress(FileNotFoundError):  # an erasure has purged the folder, and the model is unwanted
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: Path, *, briefly: bool = False) -> Model | None:
    """The saved model, unless it is missing, damaged or from other code.

    One that is needed only `briefly` is used straight from the file. A bot's is not: its answers must not wait for the
    disk, and an erased file must not live on there. Nor is any on Windows, where that would bar replacing the file.
    """
    try:
        with path.open("rb") as file:
            if file.read(len(code_version())) != code_version():
                return None
            model: Model = pickling.load(file, mapped=briefly and os.name == "posix")
            return model
    except FileNotFoundError:
        return None
    except Exception:
        log.warning("The saved model %s is unreadable and will be rebuilt", path.name)
        return None


def purge(folder: Path) -> None:
    for path in folder.glob("*"):
        path.unlink(missing_ok=True)


@functools.cache
def code_version() -> bytes:
    sources = [*Path(str(files("recommender"))).rglob("*.py"), *Path(__file__).parent.glob("*.py")]
    sources += [Path(members.__file__), Path(sql.__file__)]  # what a model holds of a member, and learns from
    return hashlib.sha256(b"".join(source.read_bytes() for source in sorted(sources))).digest()
