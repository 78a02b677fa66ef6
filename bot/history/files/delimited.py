"""The rows of a CSV file, where a stray quotation mark spoils no row but its own."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from bot.history.files.limits import UnreadableFile


def rows(lines: Iterable[str], separator: str, *, whole: bool = True) -> Iterator[list[str]]:
    """The rows that are not empty. Unless the lines are the `whole` file, the last may end inside a cell."""
    unread, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(unread, None)) is not None:
            taken.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                taken.clear()
                if is_filled(row):
                    yield row
            return
        except csv.Error:  # its first line is a row by itself, and the lines that it ran into are read again
            first, *others = taken
            if whole and first.count('"') % 2 and not first.endswith(("\n", "\r", '"')):
                raise UnreadableFile("it ends inside a quoted cell, so it is cut short.") from None
            if is_filled(row := _with_bare_quotes(first.rstrip("\r\n"), separator)):
                yield row
            again.extendleft(reversed(others))
            taken.clear()


def is_filled(row: list[str]) -> bool:
    return bool("".join(row).strip())


def _with_bare_quotes(line: str, separator: str) -> list[str]:
    """For exporters that do not double the marks in a name: a cell's quotes are those that touch its separators."""
    mark = re.escape(separator)
    cells = re.finditer(rf' *"((?:(?!{mark}").)*?)" *{mark}|([^{mark}]*){mark}', line + separator)
    return [cell[2] if cell[1] is None else cell[1].replace('""', '"') for cell in cells]
