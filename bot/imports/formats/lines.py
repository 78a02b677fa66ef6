"""Playlists of one song a line: M3U, and "artist - title" as people type it."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

from bot.imports.contents import Contents
from bot.imports.formats.playlists import Entry, listed

LONGEST_LINE = 4_000
DASH = re.compile(r"\s[-–—−]{1,2}\s")  # a bare hyphen belongs to its name: Jay-Z, Zig-Zag
LONG_DASH = re.compile("[–—]")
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
    heading = [(word or "").strip().lower() for word in entries[first][:2]]
    if heading == ["title", "artist"]:
        entries = [Entry(entry.title, entry.artist) if entry.artist else entry for entry in entries]
    is_heading = sorted(heading) == ["artist", "title"]
    return listed([(name, entries[first + is_heading :])], guessed=True)


def _split(text: str) -> Entry:
    match (DASH if DASH.search(text) else LONG_DASH).split(text, maxsplit=1):
        case [artist, title]:
            return Entry(artist, title)
    return Entry(title=text)


def _m3u_entries(lines: list[str]) -> Iterator[Entry]:
    # A title alone may have a dash in it, so a dash follows an artist only if most of the names have one.
    names = [TRACK_NUMBER.sub("", _path(line).name) for line in lines if not line.startswith("#")]
    names_have_artists = sum(bool(DASH.search(name)) for name in names) > len(names) / 2
    described = Entry()
    for line in lines:
        if info := re.match(r"#EXTINF:\s*(\d{1,6}\b)?[^,]*,(.*)", line, re.IGNORECASE):
            described = _split(info[2])._replace(duration_ms=int(info[1] or 0) * 1000)
        elif not line.startswith("#"):
            entry = described if described.artist else _from_path(_path(line), names_have_artists)
            yield entry._replace(spotify_id=line if "spotify" in line else None, duration_ms=described.duration_ms)
            described = Entry()


def _path(line: str) -> PurePosixPath:
    return PurePosixPath((unquote(line) if "://" in line else line).replace("\\", "/"))


def _from_path(path: PurePosixPath, name_has_artist: bool) -> Entry:
    """From "Artist - Title.mp3", or a library's "Artist/Album/01 Title.mp3". Other folders may be named anything."""
    name = AUDIO_FILE.sub("", path.name)
    if name_has_artist:
        return _split(TRACK_NUMBER.sub("", name))
    if ALBUM_TRACK.match(name) and len(path.parts) >= 3:
        return Entry(path.parts[-3], ALBUM_TRACK.sub("", name), path.parts[-2])
    return Entry(title=name)
