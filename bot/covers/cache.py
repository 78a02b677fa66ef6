"""Covers on disk, as small JPEG files. All of this blocks, so callers use a thread."""

import io
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from bot.clock import DAY_S

SIDE = 360  # pixels. A JPEG decodes quickly to half its size, which is a large collage's tile
MOST_PIXELS = 2_000**2
MISSING = b""  # stands for a cover that does not exist, or cannot be used
MISSING_FOR_S = 7 * DAY_S
BLOCK = 4_096  # what even an empty file is taken to use


def read(data_dir: Path, keys: Iterable[int]) -> dict[int, bytes]:
    found = {}
    for key in keys:
        path = _folder(data_dir) / f"{key}.jpg"
        with suppress(FileNotFoundError):
            if (cover := path.read_bytes()) or time.time() - path.stat().st_mtime < MISSING_FOR_S:
                found[key] = cover
    return found


def write(data_dir: Path, covers: Mapping[int, bytes], most_bytes: int) -> None:
    """Store the covers, then drop the oldest files until the rest fit."""
    folder = _folder(data_dir)
    folder.mkdir(mode=0o700, exist_ok=True)
    with suppress(FileNotFoundError):  # an erasure, or another writer, removed a file meanwhile
        for key, cover in covers.items():
            unfinished = folder / uuid4().hex
            unfinished.write_bytes(cover)
            unfinished.replace(folder / f"{key}.jpg")
        stored = [(path.stat(), path) for path in folder.iterdir()]
        for status, path in sorted(stored, key=lambda each: -each[0].st_mtime):
            most_bytes -= max(status.st_size, BLOCK)
            if most_bytes < 0:
                path.unlink(missing_ok=True)


def clear(data_dir: Path) -> None:
    """The cache does not record who needed a cover, so an erasure takes them all."""
    shutil.rmtree(_folder(data_dir), ignore_errors=True)


def shrunk(download: bytes) -> bytes:
    """The picture as it is stored, or `MISSING` if it is no picture or too large."""
    from PIL import Image, ImageOps  # most commands draw nothing

    try:
        with Image.open(io.BytesIO(download), formats=["JPEG", "PNG", "WEBP"]) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                return MISSING
            small = io.BytesIO()
            ImageOps.pad(picture.convert("RGB"), (SIDE, SIDE)).save(small, "JPEG", quality=88)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return MISSING
    return small.getvalue()


def _folder(data_dir: Path) -> Path:
    return data_dir / "covers"
