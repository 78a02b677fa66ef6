"""Lists of "artist - title" lines, as people type them."""

import re
from itertools import pairwise

from bot.history.files.contents import Contents
from bot.history.files.formats.labels import DASH
from bot.history.files.formats.playlists import PlaylistRow, listed

LONG_DASH = re.compile("[–—]")
BULLET = re.compile(r"^(?:\d{1,4}[.)]\s+|[-*•]\s+(?:\[[ xX]\]\s+)?)")
COUNTER = re.compile(r"^#?(\d{1,4})(?:\s+[-–—]\s|[.)]|:?\s)\s*")
CLOCK = r"[(\[]?\d{1,2}(?::\d\d){1,2}[)\]]?"
STARTS_AT, LASTS = re.compile(rf"^{CLOCK}\s+(?:[-–—]\s+)?"), re.compile(rf"\s(?:[-–—]\s)?{CLOCK}$")
BOLD = re.compile(r"(?<!\S)\*\*([^*]+)\*\*(?!\S)")
QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
NEXT_CELL = re.compile(r"[;\t]|,[^\s\d]")


def playlist(lines: list[str], name: str) -> Contents | None:
    """None unless at least half of the lines have an artist and a title."""
    if lines and lines[0].lower() == "[playlist]":  # a PLS file
        return None
    lines = [text for line in lines if not line.startswith(("# ", "## ", "```")) and (text := _cell(line))]
    entries = [split(line) for line in _undecorated(lines)]
    if len(entries) > 1 and all(NEXT_CELL.search(f"{one.artist} {one.title}") for one in entries):
        return None  # a table whose header is unknown, with dashes in some titles
    first = next((number for number, entry in enumerate(entries) if entry.artist), None)
    if first is None or sum(bool(entry.artist) for entry in entries) < len(entries) / 2:
        return None
    heading = [(word or "").strip().lower() for word in entries[first][:2]]
    if heading == ["title", "artist"]:
        entries = [PlaylistRow(entry.title, entry.artist) if entry.artist else entry for entry in entries]
    is_heading = sorted(heading) == ["artist", "title"]
    return listed([(name, entries[first + is_heading :])], guessed=True)


def _cell(line: str) -> str:
    """A spreadsheet saves a list with empty cells after each line, and quotes around some."""
    text = line.rstrip(",; \t")
    quoted = QUOTED_CELL.fullmatch(text)
    return quoted[1].replace('""', '"') if quoted else text


def _undecorated(lines: list[str]) -> list[str]:
    """Without numbering, bullets and times. Names have numbers too, so those go only if most of the lines have them."""
    numbers = [int(found[1]) for line in lines if (found := COUNTER.match(line))]
    counts_up = sum(later == earlier + 1 for earlier, later in pairwise(numbers)) >= max(1, (len(lines) - 1) / 2)
    lines = [BOLD.sub(r"\1", (COUNTER if counts_up else BULLET).sub("", line)) for line in lines]
    for time in (STARTS_AT, LASTS):
        if sum(bool(time.search(line)) for line in lines) > max(1, len(lines) / 2):
            lines = [time.sub("", line) for line in lines]
    return lines


def split(text: str) -> PlaylistRow:
    match (DASH if DASH.search(text) else LONG_DASH).split(text, maxsplit=1):
        case [artist, title]:
            return PlaylistRow(artist, title)
    return PlaylistRow(title=text)
