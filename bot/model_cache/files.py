"""Saved models. They are pickles, so the data folder must be writable by its owner alone.

joblib does not suit a model with several arrays for each member. At 1,000 members it takes 0.8 s to load one where
pickle takes 0.13 s, which every command would wait for, and mapping it holds 9,000 files open.
"""

import functools
import hashlib
import logging
import os
import pickle
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from bot.members.sql import members
from bot.model_cache import sql
from bot.model_cache.models import Model

log = logging.getLogger(__name__)


def save(model: Model, path: Path) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.draft")
    try:
        with draft.open("wb") as file:
            file.write(code_version())
            pickle.dump(model, file, pickle.HIGHEST_PROTOCOL)
        with suppress(FileNotFoundError):  # an erasure has purged the folder, and the model is unwanted
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: Path) -> Model | None:
    """The saved model, unless it is missing, damaged or from other code."""
    try:
        with path.open("rb") as file:
            if file.read(len(code_version())) != code_version():
                return None
            model: Model = pickle.load(file)
            return model
    except FileNotFoundError:
        return None
    except Exception:
        log.warning("The saved model %s is unreadable and will be rebuilt", path.name)
        return None


def remove_outdated(folder: Path) -> None:
    """Delete what other versions saved. It can never be loaded, and it holds members' data."""
    for path in folder.glob("*"):
        with suppress(FileNotFoundError):
            with path.open("rb") as file:
                version = file.read(len(code_version()))
            if version and version != code_version():  # an empty file is a draft that has just been begun
                path.unlink()


def purge(folder: Path) -> None:
    for path in folder.glob("*"):
        path.unlink(missing_ok=True)


@functools.cache
def code_version() -> bytes:
    sources = [*Path(str(files("recommender"))).rglob("*.py"), *Path(__file__).parent.glob("*.py")]
    sources += [Path(members.__file__), Path(sql.__file__)]  # what a model holds of a member, and learns from
    return hashlib.sha256(b"".join(source.read_bytes() for source in sorted(sources))).digest()
