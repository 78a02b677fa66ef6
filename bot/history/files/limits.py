"""The limits on a file, and the error that refuses one. docs/importing.md states them beside real exports' sizes."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.errors import UserError

MB = 1_000_000
MAX_FILE_BYTES = 1_000 * MB
MAX_UNPACKED_BYTES = 2_000 * MB
MAX_PARTS = 5_000
MAX_NESTING = 5  # Apple puts zips in zips
MAX_ROWS = 3_000_000
MAX_JSON_OBJECTS = 10_000_000  # one scrobble from Last.fm's API is eight
MAX_NAME_LENGTH = 1_000


class UnreadableFile(Exception):
    """Why a file cannot be imported, worded to follow its name and a colon."""


@contextmanager
def naming_file(label: str) -> Iterator[None]:
    """Turn a cause into a message that names the file."""
    try:
        yield
    except UnreadableFile as cause:
        raise UserError(f"{label}: {cause} Nothing from it was stored.") from None


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError(f"{name} is over the limit of {MAX_FILE_BYTES // MB:,} MB for one file.")


def limit_unpacked(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableFile(f"it holds a file or table that unpacks to over the limit of {MAX_FILE_BYTES // MB:,} MB.")


def limit_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise UnreadableFile(f"it has over {MAX_ROWS:,} rows, which is the limit. Split it into smaller files.")


def limit_objects(json: bytes) -> None:
    if len(json) > 2 * MAX_JSON_OBJECTS and json.count(b"{") > MAX_JSON_OBJECTS:  # the shortest is {}
        raise UnreadableFile(f"it has over {MAX_JSON_OBJECTS:,} JSON objects, which is the limit.")
