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

from bot.history.files.contents import Contents
from bot.history.files.limits import UnreadableFile, limit_objects, limit_rows
from bot.history.sources import Source

HEAD_BYTES = 200_000
ROWS_AT_ONCE = 5_000
Shape = TypeVar("Shape")
Entry = msgspec.Raw | bytes
Whole = Annotated[float, msgspec.Meta(ge=-(2.0**53), le=2.0**53)]  # tools that pass through floats write 12.0


class Document:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._encoding = json.detect_encoding(data)
        self.head = data[:HEAD_BYTES].decode(self._encoding, "ignore").lstrip()

    @property
    def is_json(self) -> bool:
        return re.match(r'\{\s*["}]|\[\s*[\[{\]"]|[\[{]\s*$', self.head) is not None

    @cached_property
    def keys(self) -> set[str]:
        """The field names near the start, by which a format is recognised."""
        return set(re.findall(r'"(\w{1,50})"\s*:', self.head))

    @property
    def is_list(self) -> bool:
        return self.head.startswith("[")

    def whole(self, shape: type[Shape]) -> Shape:
        with _explained():
            return msgspec.json.decode(self._utf8(), type=shape, strict=False)

    def entries(self) -> Sequence[Entry]:
        """The items of an array, or the values of a file that has one after another, still undecoded."""
        if self.is_list:
            return self.whole(list[msgspec.Raw])
        with _explained():
            data = self._utf8()
            if re.match(r"\{.*\}\s*\n\{", self.head):  # one on each line, so a damaged line spoils no other
                limit_rows(data.count(b"\n{"))
                return list(filter(bytes.strip, data.splitlines()))
            return msgspec.json.Decoder(msgspec.Raw).decode_lines(data)

    def _utf8(self) -> bytes:
        limit_objects(self._data)  # before any is decoded, since each then takes far more than its text
        return self._data if self._encoding == "utf-8" else self._data.decode(self._encoding).encode()


def records(source: Source, entries: Sequence[Entry], shape: type[msgspec.Struct], schema: dict[str, Any]) -> Contents:
    """The `columns` of each entry that can be decoded as `shape`.

    Entries are decoded a batch at a time, which keeps few Python objects alive.
    """
    limit_rows(len(entries))
    decode = msgspec.json.Decoder(shape, strict=False).decode
    frames = [pl.DataFrame(schema={**schema, "fault": pl.String})]
    for start in range(0, len(entries), ROWS_AT_ONCE):
        batch, faults = [], []
        for number, entry in enumerate(entries[start : start + ROWS_AT_ONCE], start + 1):
            try:
                batch.append(decode(entry))
            except (ValueError, RecursionError) as error:
                faults.append(f"entry {number:,} {_fault(error)}.")
        frames += [columns(batch, schema), pl.DataFrame({"fault": faults}, {"fault": pl.String})]
    return Contents(source, pl.concat(frames, how="diagonal")).without_damaged()


def columns(structs: Sequence[object], schema: dict[str, Any]) -> pl.DataFrame:
    """The structs' attributes that `schema` names or, for nested structs, the values of their `row`."""
    if structs and hasattr(structs[0], "row"):
        cells = map(list, zip(*map(attrgetter("row"), structs), strict=True))
    else:
        cells = map(list, (map(attrgetter(name), structs) for name in schema))
    return pl.DataFrame(dict(zip(schema, cells, strict=True)), schema, strict=False)


def _fault(error: Exception) -> str:
    """The decoder's complaint in plain words, to follow "it"."""
    if isinstance(error, RecursionError):
        return "is nested far too deeply"
    if not isinstance(error, msgspec.ValidationError):
        return "is damaged or cut short"
    if missing := re.search(r"missing required field `(.+?)`", str(error)):
        return f"lacks “{missing[1]}”"
    field = re.search(r"\.([^.\[`]+)[\d\[\]]*`$", str(error))
    return f"has the wrong kind of value for “{field[1]}”" if field else "is not laid out as the export would be"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise UnreadableFile(f"it {_fault(error)}. Download or export it again.") from None
