"""JSON files as frames. Only the fields that a struct names are ever decoded: addresses and devices are not."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Any, TypeVar

import msgspec
import polars as pl

from bot.history.files.contents import UnreadableFile, limit_rows

HEAD_BYTES = 200_000
ROWS_AT_ONCE = 20_000
Shape = TypeVar("Shape")
Whole = Annotated[float, msgspec.Meta(ge=-(2.0**53), le=2.0**53)]  # tools that pass through floats write 12.0


class Document:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._encoding = json.detect_encoding(data)
        self._head = data[:HEAD_BYTES].decode(self._encoding, "ignore").lstrip()

    @property
    def is_json(self) -> bool:
        return re.match(r'\{\s*["}]|\[\s*[\[{\]"]|[\[{]\s*$', self._head) is not None

    @cached_property
    def keys(self) -> set[str]:
        """The field names near the start, by which a format is recognised."""
        return set(re.findall(r'"(\w{1,50})"\s*:', self._head))

    @property
    def is_list(self) -> bool:
        return self._head.startswith("[")

    def whole(self, shape: type[Shape]) -> Shape:
        with _explained():
            return msgspec.json.decode(self._utf8(), type=shape, strict=False)

    def entries(self) -> list[msgspec.Raw]:
        """The items of an array, or the values of a file that has one on each line, still undecoded."""
        if self.is_list:
            return self.whole(list[msgspec.Raw])
        with _explained():
            return msgspec.json.Decoder(msgspec.Raw).decode_lines(self._utf8())

    def _utf8(self) -> bytes:
        return self._data if self._encoding == "utf-8" else self._data.decode(self._encoding).encode()


def decoded(entries: Sequence[msgspec.Raw], shape: type[Shape]) -> Iterator[list[Shape]]:
    """The entries a batch at a time, which keeps few Python objects alive."""
    limit_rows(len(entries))
    decode = msgspec.json.Decoder(shape, strict=False).decode
    for start in range(0, len(entries), ROWS_AT_ONCE):
        batch: list[Shape] = []
        try:
            batch.extend(map(decode, entries[start : start + ROWS_AT_ONCE]))
        except (ValueError, RecursionError) as error:
            raise UnreadableFile(f"entry {start + len(batch) + 1:,} is not as expected ({error}).") from None
        yield batch


def frame(entries: Sequence[msgspec.Raw], shape: type[msgspec.Struct], schema: dict[str, Any]) -> pl.DataFrame:
    """The attributes that `schema` names, of each entry decoded as `shape`."""
    return pl.concat([pl.DataFrame(schema=schema), *(columns(batch, schema) for batch in decoded(entries, shape))])


def columns(records: Sequence[object], schema: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame({name: list(map(attrgetter(name), records)) for name in schema}, schema, strict=False)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        raise UnreadableFile(f"it is not as expected ({error}).") from None
    except RecursionError:
        raise UnreadableFile("it is nested far too deeply.") from None
    except ValueError as error:
        raise UnreadableFile(f"it is damaged or cut short ({error}).") from None
