"""Saved models. They are pickles, so the data folder must be writable by its owner alone.

A file holds the code's version, the sizes and checksum of its parts, and the parts: each array, then the pickle.
The arrays are mapped, so a page takes time and memory only once it is read. A change to an array stays in its process.
Verifying reads the whole file, so it is optional. The pickle comes last, so that a damaged end always fails to load.
A file in use may be replaced or deleted, but never written to.

joblib's mapping does not suit a model with several arrays for each member: it holds a file open for each array.
"""

import functools
import hashlib
import logging
import mmap
import os
import pickle
import sys
import zlib
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import BinaryIO

from bot.members.sql import members
from bot.model_cache import sql
from bot.model_cache.models import Model

log = logging.getLogger(__name__)

ALIGNMENT = 16  # each part starts at a multiple of this, as numpy needs
CHUNK_BYTES = 1 << 20


def save(model: Model, path: Path) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.draft")
    try:
        with draft.open("wb") as file:
            file.write(code_version())
            _write(model, file)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave blank pages in the arrays
        with suppress(FileNotFoundError):  # an erasure has purged the folder, and the model is unwanted
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: Path, *, verify: bool = False) -> Model | None:
    """The saved model, unless it is missing, damaged or from other code. Only `verify` finds damage in an array."""
    try:
        with path.open("rb") as file:
            return _read(file, verify) if file.read(len(code_version())) == code_version() else None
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


def _write(model: Model, file: BinaryIO) -> None:
    arrays: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(model, protocol=5, buffer_callback=arrays.append)
    parts = [*(array.raw() for array in arrays), memoryview(pickled)]
    checksum = functools.reduce(lambda so_far, part: zlib.crc32(part, so_far), parts, 0)
    pickle.dump(([len(part) for part in parts], checksum), file)
    for part in parts:
        file.write(bytes(-file.tell() % ALIGNMENT))
        file.write(part)


def _read(file: BinaryIO, verify: bool) -> Model:
    (sizes, checksum), end = pickle.load(file), file.tell()
    contents, spans = _mapped(file), []
    for size in sizes:
        start = end + -end % ALIGNMENT
        end = start + size
        spans.append((start, end))
    if end != len(contents) or (verify and _checksum(file, spans) != checksum):
        raise pickle.UnpicklingError
    parts = [contents[start:end] for start, end in spans]
    model: Model = pickle.loads(parts[-1], buffers=parts[:-1])
    return model


def _checksum(file: BinaryIO, spans: list[tuple[int, int]]) -> int:
    """Read from the file, since the pages of the mapping would stay in memory."""
    checksum = 0
    for start, end in spans:
        file.seek(start)
        for at in range(start, end, CHUNK_BYTES):
            checksum = zlib.crc32(file.read(min(CHUNK_BYTES, end - at)), checksum)
    return checksum


def _mapped(file: BinaryIO) -> memoryview:
    if sys.platform == "win32":  # which can neither replace nor delete a mapped file
        file.seek(0)
        return memoryview(bytearray(file.read()))
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
