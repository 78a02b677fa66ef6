"""Playlists of one song a line: M3U, and "artist - title" as people type it."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

from bot.imports.contents import Contents, Unreadable
from bot.imports.formats.playlists import Entry, listed

LONGEST_LINE = 4_000
DASH = re.compile(r"\s[-–—−]{1,2}\s|[–—]")  # a bare hyphen belongs to its name: Jay-Z, Zig-Zag
BULLET = re.compile(r"^(?:\d{1,4}[.)]\s+|[-*•]\s+)")
TRACK_NUMBER = re.compile(r"^(?:(?:\d-)?\d{1,3}\s*(?:[.)]|\s-)\s+|(?:\d-\d|0)\d\s+)")
AUDIO_FILE = re.compile(r"(?:\.(?:mp3|m4[abp]|flac|ogg|opus|wav|wma|aac|aiff?|alac|ape|wv))+$", re.IGNORECASE)
ALBUM_TRACK = re.compile(r"^(?:\d-)?\d\d[\s.\-]+")


def is_m3u(lines: list[str]) -> bool:
    paths = [line for line in lines if not line.startswith("#")]
    marked = any(line.upper().startswith(("#EXTM3U", "#EXTINF")) for line in lines[:10])
    return marked or sum(bool(AUDIO_FILE.search(line)) for line in paths) > len(paths) / 2


def m3u(lines: list[str], name: str) -> Contents:
    return listed([(name, _m3u_entries(lines))])


def typed(lines: list[str], name: str) -> Contents | None:
    """None unless at least half of the lines have an artist and a title."""
    lines = [line for line in lines if not line.startswith(("# ", "```"))]
    entries = [_split(BULLET.sub("", line)) for line in lines]
    first = next((number for number, entry in enumerate(entries) if entry.artist), None)
    if first is None or sum(bool(entry.artist) for entry in entries) < len(entries) / 2:
        return None
    if entries[first][:2] in (("Title", "Artist"), ("title", "artist")):
        raise Unreadable("its lines give the title first. Write them as “artist - title”.")
    heading = (entries[first].artist or "").lower() == "artist" and (entries[first].title or "").lower() == "title"
    return listed([(name, entries[first + heading :])], guessed=True)


def _split(text: str) -> Entry:
    match DASH.split(text, maxsplit=1):
        case [artist, title]:
            return Entry(artist, title)
    return Entry(title=text)


def _m3u_entries(lines: list[str]) -> Iterator[Entry]:
    described = Entry()
    for line in lines:
        if info := re.match(r"#EXTINF:\s*(\d{1,6}\b)?[^,]*,(.*)", line, re.IGNORECASE):
            described = _split(info[2])._replace(duration_ms=int(info[1] or 0) * 1000)
        elif not line.startswith("#"):
            entry = described if described.artist else _from_path(line)._replace(duration_ms=described.duration_ms)
            yield entry._replace(spotify_id=line if "spotify" in line else None)
            described = Entry()


def _from_path(line: str) -> Entry:
    """From "Artist - Title.mp3", or a library's "Artist/Album/01 Title.mp3". Other folders may be named anything."""
    path = PurePosixPath((unquote(line) if "://" in line else line).replace("\\", "/"))
    name = AUDIO_FILE.sub("", path.name)
    entry = _split(TRACK_NUMBER.sub("", name))
    if ALBUM_TRACK.match(name) and len(path.parts) >= 3 and not entry.artist:
        return Entry(path.parts[-3], ALBUM_TRACK.sub("", name), path.parts[-2])
    is_note = re.search(r"(?i)\b(?:remaster\w*|version|mix|remix|edit|live|mono|stereo|from)\b", entry.title or "")
    return Entry(title=name) if is_note and len(path.parts) > 1 and name.count(" - ") == 1 else entry
