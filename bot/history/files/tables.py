"""CSV files, workbooks and Parquet files as frames of text, with their columns named by meaning.

A frame also has the column `fault`, which says what is wrong with a row that could not be read.
"""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import polars as pl

from bot.history.files import delimited, headers
from bot.history.files.headers import Layout
from bot.history.files.limits import UnreadableFile, limit_rows, limit_unpacked
from bot.history.files.parts import Part

SEPARATORS = [",", ";", "\t", "|"]
HEADER_WITHIN = 30  # rows
LONGEST_TOP_LINE = 20_000
ROWS_AT_ONCE = 2_000
NEVER_EMPTY = ("artist", "title", "time")


def from_parquet(part: Part) -> pl.DataFrame | None:
    try:
        stored = pl.scan_parquet(io.BytesIO(part.data))
        schema = stored.collect_schema()
        if not (places := headers.places(schema.names())):
            return None
        limit_rows(stored.select(pl.len()).collect().item())
        wanted = {meaning: schema.names()[place] for meaning, place in places.items()}
        table = stored.select(**{meaning: _as_text(name, schema[name]) for meaning, name in wanted.items()}).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise UnreadableFile("the Parquet file is damaged or cut short.") from None
    # Parquet keeps a repeated text once, and so does the frame until the text is worked on.
    limit_unpacked(sum(table.select(pl.all().str.len_bytes().cast(pl.Int64).sum()).row(0)))
    return table.with_columns(fault=pl.lit(None, pl.String))


def from_workbook(part: Part) -> Iterator[tuple[str, pl.DataFrame]]:
    """The name and table of each sheet that holds songs or artists."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(part.data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            cells = ([_cell_text(cell) for cell in row] for row in sheet.iter_rows()) if sheet.height else iter(())
            rows = filter(delimited.is_filled, cells)
            top = list(islice(rows, HEADER_WITHIN))
            if layout := headers.layout(top):
                yield name, _frame(chain(top, rows), top, layout)
    except CalamineError:
        raise UnreadableFile("the spreadsheet is damaged or cut short.") from None


def from_text(part: Part) -> pl.DataFrame | None:
    """The table, or None if no separator gives first rows that are those of a table of songs or artists."""
    fitting = [(found, top, separator) for separator, top in _tops(part).items() if (found := headers.layout(top))]
    if not fitting:
        return None
    layout, top, separator = max(fitting, key=lambda each: len(each[0].places))
    return _frame(delimited.rows(part.lines(), separator), top, layout)


def header_fault(part: Part) -> str | None:
    """For a table that `from_text` does not take, what is wrong with its header, if that is the cause."""
    tops = _tops(part).values()
    for row in chain(*tops):
        if (known := headers.known(row)).keys() & {"artist", "title"} and len(row) > 1:
            column = "artist" if "artist" not in known else "title"
            return f"it is a table with no {column} column. Give that column the header “{column}”."
    if any(len(top) > 1 and len(top[0]) > 1 and len(set(map(len, top))) == 1 for top in tops):
        return "it is a table with no header that Auxcord knows. Head its columns of names “artist” and “title”."
    return None


def _tops(part: Part) -> dict[str, list[list[str]]]:
    """The first rows that are not empty, as each separator would split them."""
    filled = (line for line in part.lines() if line.strip(" \r\n" + "".join(SEPARATORS)))
    lines = [line[:LONGEST_TOP_LINE] for line in islice(filled, HEADER_WITHIN)]
    return {separator: list(delimited.rows(lines, separator, whole=False)) for separator in SEPARATORS}


def _frame(rows: Iterable[list[str]], top: list[list[str]], layout: Layout) -> pl.DataFrame:
    """`rows` are all the rows that are not empty, of which `top` are the first."""
    places, first_row, width = layout
    header = top[first_row - 1] if first_row else None  # files that were pasted together repeat it
    data = (row for row in islice(rows, first_row, None) if row != header and not _is_rule(row))
    # A name with a separator in it pushes the other cells along. If the last is empty, only the row's length shows it.
    usual = Counter(map(len, top[first_row:])).most_common(1)
    ends_filled = any(places.get(name) == width - 1 for name in NEVER_EMPTY)
    longest = None if ends_filled else max([width, *(length for length, count in usual if count > 1)])

    schema = dict.fromkeys([*places, "fault"], pl.String)
    frames, count = [pl.DataFrame(schema=schema)], 0
    while batch := list(islice(data, ROWS_AT_ONCE)):
        count += len(batch)
        limit_rows(count)
        faults = [None if len(row) == width else _fit(row, width, longest) for row in batch]
        cells = {name: [row[place] for row in batch] for name, place in places.items()}
        frames.append(pl.DataFrame({**cells, "fault": faults}, schema))
    table, cell = pl.concat(frames).select(pl.all().str.strip_chars().replace("", None)), pl.all()
    # An apostrophe before = + - or @ is there only to keep a spreadsheet from seeing a formula.
    return table.select(pl.when(cell.str.contains("^'[-=+@]")).then(cell.str.slice(1)).otherwise(cell))


def _fit(row: list[str], width: int, longest: int | None) -> str | None:
    """Pad a short row to the header's width. Returns the fault of a long one."""
    if delimited.is_filled(row[width:]) or len(row) > (longest or len(row)):
        return f"the row “{', '.join(row)[:60]}” has more cells than the header. Put names with a separator in quotes."
    row += [""] * (width - len(row))
    return None


def _is_rule(row: list[str]) -> bool:
    """The line under a Markdown table's header."""
    return "---" in row[len(row) // 2] and not "".join(row).strip(" :-")


def _as_text(name: str, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.List):
        return pl.col(name).cast(pl.List(pl.String)).list.join(";")
    return pl.col(name).cast(pl.String)


def _cell_text(cell: object) -> str:
    """A workbook keeps every number as a float, the title 1979 included."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
