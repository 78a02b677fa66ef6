"""Printing to the terminal: tables, JSON and remarks."""

from collections.abc import Iterable, Sequence

import msgspec
import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

COMMAND = "`auxcord {}`"
BRING_HISTORY = "Bring a history with `auxcord import FILE`."


def print_json(value: object) -> None:
    typer.echo(msgspec.json.encode(value))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(printable(str(cell))) for cell in row))
    Console().print(Text(printable(title), "bold"), table)  # the table's own title would wrap at the table's width


def note(sentence: str) -> None:
    """A remark beside the result, on stderr so that --json stays one value."""
    typer.echo(printable(sentence), err=True)


def printable(text: str) -> str:
    """Replace control characters, with which a song's name could send commands to the terminal."""
    return text.translate(dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " "))
