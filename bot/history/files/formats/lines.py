"""Playlists of one song a line: M3U, and "artist - title" as people type it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath
from urllib.parse import unquote

from bot.history.files.contents import Contents
from bot.history.files.formats.playlists import PlaylistRow, listed

LONGEST_LINE = 4_000
DASH = re.compile(r"\s[-–—−]{1,2}\s")  # a bare hyphen belongs to its name: Jay-Z, Zig-Zag
LONG_DASH = re.compile("[–—]")
BULLET = re.compile(r"^(?:\d{1,4}[.)]\s+|[-*•]\s+(?:\[[ xX]\]\s+)?)")
COUNTER = re.compile(r"^#?(\d{1,4})(?:\s+[-–—]\s|[.)]|:?\s)\s*")
CLOCK = r"[(\[]?\d{1,2}(?::\d\d){1,2}[)\]]?"
STARTS_AT, LASTS = re.compile(rf"^{CLOCK}\s+(?:[-–—]\s+)?"), re.compile(rf"\s(?:[-–—]\s)?{CLOCK}$")
BOLD = re.compile(r"(?<!\S)\*\*([^*]+)\*\*(?!\S)")
QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
NEXT_CELL = re.compile(r"[;\t]|,[^\s\d]")
OTHER_FORMAT = re.compile(r"<[?!]|<[a-z]+[ >]|\[playlist\]", re.IGNORECASE)  # XML, HTML and PLS
TRACK_NUMBER = re.compile(r"^(?:(?:\d-)?\d{1,3}\s*(?:[.)]|\s-)\s+|(?:\d-\d|0)\d\s+)")
AUDIO_FILE = re.compile(r"(?:\.(?:mp3|m4[abp]|flac|ogg|opus|wav|wma|aac|aiff?|alac|ape|wv))+$", re.IGNORECASE)
ALBUM_TRACK = re.compile(r"^(?:\d-)?\d\d[\s.\-]+")
EXTINF = re.compile(r'#EXTINF:\s*(\d{1,6}\b)?(?:"[^"]*"|[^,"])*,(.*)', re.IGNORECASE)
DISC_FOLDER = re.compile(r"(?:cd|dis[ck])\s*\d+", re.IGNORECASE)
PLAIN_FOLDER = re.compile(
    r"[./]*|\w:|(?:my )?music|audio|mp3s?|media|downloads?|desktop|documents|playlists?|compilations", re.IGNORECASE
)


def is_m3u(lines: list[str]) -> bool:
    paths = [line for line in lines if not line.startswith("#")]
    marked = any(line.upper().startswith(("#EXTM3U", "#EXTINF")) for line in lines[:10])
    return marked or sum(bool(AUDIO_FILE.search(line)) for line in paths) > len(paths) / 2


def m3u(lines: list[str], name: str) -> Contents:
    return listed([(name, _m3u_entries(lines))])


def typed(lines: list[str], name: str) -> Contents | None:
    """None unless at least half of the lines have an artist and a title."""
    if lines and OTHER_FORMAT.match(lines[0]):
        return None
    lines = [text for line in lines if not line.startswith(("# ", "## ", "```")) and (text := _cell(line))]
    entries = [_split(line) for line in _undecorated(lines)]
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


def _split(text: str) -> PlaylistRow:
    match (DASH if DASH.search(text) else LONG_DASH).split(text, maxsplit=1):
        case [artist, title]:
            return PlaylistRow(artist, title)
    return PlaylistRow(title=text)


def _m3u_entries(lines: list[str]) -> Iterator[PlaylistRow]:
    # A title alone may have a dash in it, so a dash follows an artist only if most of the names have one.
    names = [TRACK_NUMBER.sub("", _path(line).name) for line in lines if not line.startswith("#")]
    names_have_artists = sum(bool(DASH.search(name)) for name in names) > len(names) / 2
    label, seconds = "", 0
    for line in lines:
        if info := EXTINF.match(line):
            label, seconds = info[2], int(info[1] or 0)
        elif not line.startswith("#"):
            entry = _labelled(label, _from_path(_path(line), names_have_artists))
            yield entry._replace(spotify_id=line if "spotify" in line else None, duration_ms=seconds * 1000)
            label, seconds = "", 0


def _labelled(label: str, by_path: PlaylistRow) -> PlaylistRow:
    """Most players write "Artist - Title". Some write "Title - Artist", which the path gives away."""
    described = _split(label)
    ending = f" - {by_path.artist}"
    if by_path.artist and label.endswith(ending) and by_path.artist != described.artist:
        return PlaylistRow(by_path.artist, label.removesuffix(ending), by_path.album)
    return described if described.artist else by_path


def _path(line: str) -> PurePosixPath:
    return PurePosixPath((unquote(line) if "://" in line else line).replace("\\", "/"))


def _from_path(path: PurePosixPath, name_has_artist: bool) -> PlaylistRow:
    """From "Artist - Title.mp3", or a library's "Artist/Album/01 Title.mp3". Other folders may be named anything."""
    name = AUDIO_FILE.sub("", path.name)
    if name_has_artist:
        return _split(TRACK_NUMBER.sub("", name))
    folders = [folder for folder in path.parent.parts if not DISC_FOLDER.fullmatch(folder)]
    above, album = ["", "", *folders][-2:]
    if not ALBUM_TRACK.match(name) or PLAIN_FOLDER.fullmatch(album):
        return PlaylistRow(title=name)
    title = ALBUM_TRACK.sub("", name)
    if not PLAIN_FOLDER.fullmatch(above):
        return PlaylistRow(above, title, album)
    folder = _split(album)  # "Music/Artist - Album/01 Title.mp3"
    return PlaylistRow(folder.artist, title, folder.title)
