"""The .scrobbler.log of Rockbox and other portable players: tabs between cells, and no quoting."""

import re
from dataclasses import replace
from itertools import islice

import polars as pl

from bot.history.files import limits, values
from bot.history.files.contents import Contents, checked_plays
from bot.history.files.parts import Part
from bot.history.sources import Source

ROW = (
    r"^(?P<artist>[^\t]*)\t(?P<album>[^\t]*)\t(?P<title>[^\t]*)\t[^\t]*\t *(?P<seconds>\d{0,6}) *"
    r"\t *(?P<rating>[LSls]) *\t *(?P<stamp>\d{1,10}) *(?:\t|$)"
)
FIRST_LOG_MS = 1_104_537_600_000  # 2005, before any player kept a log. A clock that was reset starts in 2000 or 2001.
FAULT = "the line “{}” is not artist, album, title, track number, length, L or S, and time, with tabs between."


def is_log(text: str) -> bool:
    return text.upper().startswith("#AUDIOSCROBBLER/") or bool(re.match(ROW, text.partition("\n")[0].rstrip("\r")))


def log(part: Part, timezone: str) -> Contents:
    """A row rated L was heard for half its length or more, and one rated S was skipped. Its time is its start."""
    filled = islice(filter(str.strip, part.lines()), limits.MAX_ROWS + 1)
    lines = pl.DataFrame({"line": list(filled)}, {"line": pl.String}).select(pl.col("line").str.strip_chars("\r\n\0"))
    limits.limit_rows(lines.height)
    line = pl.col("line")
    zone = line.str.to_uppercase().str.extract(r"^#TZ/(\w+)").forward_fill()  # logs that were joined have several
    rows = lines.with_columns(line.str.extract_groups(ROW).struct.unnest(), local=zone.ne_missing("UTC"))
    rows = rows.filter(pl.col("rating").is_not_null() | ~line.str.starts_with("#"))
    stamp = pl.col("stamp").cast(pl.Int64, strict=False) * 1000
    plays = rows.select(
        "artist",
        "title",
        "album",
        duration_ms=pl.col("seconds").cast(pl.Int64, strict=False) * 1000,
        ended_ms=pl.when("local").then(values.from_local(stamp, timezone)).otherwise(stamp),
        skipped=pl.when(pl.col("rating").str.to_uppercase() == "S").then(True),
        fault=pl.when(pl.col("rating").is_null()).then(pl.format(FAULT, line.str.replace_all("\t", ", ").str.head(60))),
    )
    contents = checked_plays(Contents(Source.ROCKBOX, plays).without_damaged())
    contents = contents.leave_out("impossible time", pl.col("ended_ms") < FIRST_LOG_MS)
    note = f"The log names no time zone, so yours was used: {timezone}. If that is wrong, set it and import this again."
    return replace(contents, notes=(*contents.notes, note)) if rows["local"].any() else contents
