"""CSV and Parquet files as frames of text, with their columns named by meaning."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import polars as pl

from bot.history.files import headers
from bot.history.files.contents import UnreadableFile, limit_rows
from bot.history.files.parts import Part

SEPARATORS = [",", ";", "\t", "|"]
HEADER_WITHIN = 30  # rows
SAMPLE_LENGTH = 30_000
ROWS_AT_ONCE = 20_000


def from_parquet(part: Part) -> pl.DataFrame | None:
    try:
        stored = pl.scan_parquet(io.BytesIO(part.data))
        schema = stored.collect_schema()
        if not (places := headers.places(schema.names())):
            return None
        limit_rows(stored.select(pl.len()).collect().item())
        wanted = {meaning: schema.names()[place] for meaning, place in places.items()}
        return stored.select(**{meaning: _as_text(name, schema[name]) for meaning, name in wanted.items()}).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise UnreadableFile("the Parquet file is damaged or cut short.") from None


def from_text(part: Part) -> pl.DataFrame | None:
    """The table, or None if no row near the top is a header that names songs or artists."""
    separator, top = _top(part)
    if not (layout := headers.layout(top)):
        return None
    places, first_row, width = layout
    header = top[first_row - 1] if first_row else None  # files that were pasted together repeat it
    rows = islice(_rows(part.lines(), separator), first_row, None)
    return _frame((row for row in rows if row != header and not _is_rule(row)), places, width)


def header_fault(part: Part) -> str | None:
    """For a table that `from_text` does not take, what is wrong with its header, if that is the cause."""
    top = _top(part)[1]
    for row in top:
        if (known := headers.known(row)).keys() & {"artist", "title"} and len(row) > 1:
            column = "artist" if "artist" not in known else "title"
            return f"it is a table with no {column} column. Give that column the header “{column}”."
    widths = {len(row) for row in top}
    if len(top) > 1 and len(widths) == 1 and widths != {1}:
        return "it is a table with no header that Auxcord knows. Head its columns of names “artist” and “title”."
    return None


def _top(part: Part) -> tuple[str, list[list[str]]]:
    """The separator, and the first rows that are not empty."""
    sample = "".join(islice(filter(str.strip, part.lines()), HEADER_WITHIN))[:SAMPLE_LENGTH].replace("\0", "?")
    if not any(separator in sample for separator in SEPARATORS):
        return "", []
    import clevercsv  # slow to import, and most commands read no table

    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS)
    if dialect is None or not dialect.delimiter:
        return "", []
    top = csv.reader(io.StringIO(sample, newline=""), delimiter=dialect.delimiter, skipinitialspace=True)
    return dialect.delimiter, [row for row in top if any(map(str.strip, row))]


def _is_rule(row: list[str]) -> bool:
    """The line under a Markdown table's header."""
    return "---" in row[len(row) // 2] and not "".join(row).strip(" :-")


def _as_text(name: str, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.List):
        return pl.col(name).cast(pl.List(pl.String)).list.join(";")
    return pl.col(name).cast(pl.String)


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The rows that are not empty."""
    reader = csv.reader(chain(lines, ["\n", "\n"]), delimiter=separator, skipinitialspace=True)
    row: list[str] = []
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield row
    except csv.Error as error:
        raise UnreadableFile(f"line {reader.line_num:,} is damaged ({error}).") from None
    if row:  # the empty lines added above went into a cell
        raise UnreadableFile("it ends inside a quoted cell, so it is cut short or a quotation mark is not closed.")


def _frame(rows: Iterator[list[str]], places: dict[str, int], width: int) -> pl.DataFrame:
    schema = dict.fromkeys(places, pl.String)
    parts = [pl.DataFrame(schema=schema)]
    count = 0
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        count += len(batch)
        limit_rows(count)
        for row in batch:
            if len(row) != width:
                _fit(row, width)
        parts.append(pl.DataFrame({name: [row[place] for row in batch] for name, place in places.items()}, schema))
    # An apostrophe before = + - or @ is there only to keep a spreadsheet from seeing a formula.
    return pl.concat(parts).with_columns(pl.all().str.strip_chars().str.replace("^'([-=+@])", "$1").replace("", None))


def _fit(row: list[str], width: int) -> None:
    if any(map(str.strip, row[width:])):
        start = ", ".join(row)[:60]
        raise UnreadableFile(f"the row “{start}” has more cells than the header. Put names with a separator in quotes.")
    row += [""] * (width - len(row))
