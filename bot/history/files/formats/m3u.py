"""M3U playlists, whose songs are named by an #EXTINF label or else only by a path."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from bot.history.files.contents import Contents
from bot.history.files.formats.labels import DASH, VERSION_NOTE, squashed
from bot.history.files.formats.playlists import PlaylistRow, listed
from bot.history.files.formats.typed import split

EXTINF = re.compile(r'#EXTINF:\s*(\d{1,6}\b)?(?:"[^"]*"|[^,"])*,(.*)', re.IGNORECASE)
AUDIO_FILE = re.compile(r"(?:\.(?:mp3|m4[abp]|flac|ogg|opus|wav|wma|aac|aiff?|alac|ape|wv))+$", re.IGNORECASE)
TRACK_NUMBER = re.compile(r"^(?:(?:\d-)?\d{1,3}\s*(?:[.)]|\s-)\s+|(?:\d-\d|0)\d\s+)")  # never a name's own number
ALBUM_TRACK = re.compile(r"^(?:\d-)?\d\d[\s.\-_]+")  # may be one: 50 Cent
DISC_FOLDER = re.compile(r"(?:cd|dis[ck]|disque)[\s_-]*\d+\b.*", re.IGNORECASE)
YEAR = re.compile(r"[(\[]?\d{4}[)\]]?")
PLAIN_FOLDER = re.compile(
    r"[./]*|\w:|(?:my |itunes )?(?:music|media|library)|musi(?:k|que|ca)|música|audio|mp3s?|flac|downloads?|desktop"
    r"|documents|playlists?|albums|singles|compilations?|soundtracks?|various(?: artists)?|va|misc|new folder",
    re.IGNORECASE,
)
# An address that is not a song's page. With no length, it is a radio stream, whose label is "Station - Genre".
STREAM = re.compile(r"(?:https?|mms|rt[sm]p)://(?![^/]*(?:spotify|youtu|deezer|tidal|apple|soundcloud|bandcamp))", re.I)
HOMES = ("users", "home", "volumes", "mnt")  # the folder below these is a person or a disk
SHORTEST_CUT_NAME = 30  # iTunes cuts file names at 40 characters


class M3uEntry(NamedTuple):
    location: str
    label: str = ""
    seconds: int = 0


def is_m3u(lines: list[str]) -> bool:
    paths = [line for line in lines if not line.startswith("#")]
    marked = any(line.upper().startswith(("#EXTM3U", "#EXTINF")) for line in lines[:10])
    return marked or sum(bool(AUDIO_FILE.search(line)) for line in paths) > len(paths) / 2


def playlist(lines: list[str], name: str) -> Contents:
    entries, label, seconds = [], "", 0
    for line in lines:
        if info := EXTINF.match(line):
            label, seconds = info[2].strip(), int(info[1] or 0)
        elif not line.startswith("#"):
            entries.append(M3uEntry(line, label, seconds))
            label, seconds = "", 0
    return listed([(name, songs(entries))])


def songs(entries: list[M3uEntry]) -> list[PlaylistRow]:
    """A row for each entry. One whose artist cannot be told has none."""
    paths = [_path(entry.location) for entry in entries]
    # Most players write "Artist - Title", and Apple's write "Title - Artist". The paths give away which.
    readings = [_by_label(entry.label, path) for entry, path in zip(entries, paths, strict=True)]
    title_first = sum(reading[1] for reading in readings if reading) > max(1, sum(map(bool, readings)) / 2)
    rows = []
    for entry, reading, by_path in zip(entries, readings, _by_paths(paths), strict=True):
        row = reading[0] if reading else _unconfirmed(entry.label, by_path, title_first)
        if STREAM.match(entry.location) and not (entry.seconds or by_path.artist):
            row = PlaylistRow(title=entry.label)
        album = by_path.album if squashed(by_path.artist or "") == squashed(row.artist or "") else None
        link = entry.location if "spotify" in entry.location else None
        rows.append(PlaylistRow(row.artist, row.title, album, link, entry.seconds * 1000))
    return rows


def _by_label(label: str, path: PurePosixPath) -> tuple[PlaylistRow, bool] | None:
    """The reading of a label that its path confirms, and whether the title comes first in it."""
    name = AUDIO_FILE.sub("", path.name)
    titles = {squashed(name), squashed(ALBUM_TRACK.sub("", name))} - {""}
    artists = {squashed(folder) for folder in _folders(path)[-2:-1]} - {""}

    def is_title(text: str) -> bool:
        return text in titles or any(len(title) >= SHORTEST_CUT_NAME and text.startswith(title) for title in titles)

    best, best_evidence = None, 0
    for dash in DASH.finditer(label) if squashed(label) not in titles else ():
        sides = label[: dash.start()], label[dash.end() :]
        for title_first, (artist, title) in enumerate((sides, sides[::-1])):
            evidence = 2 * is_title(squashed(title)) + (squashed(artist) in artists)
            if evidence > best_evidence and not VERSION_NOTE.match(artist if title_first else ""):
                best, best_evidence = (PlaylistRow(artist, title), bool(title_first)), evidence
    return best


def _unconfirmed(label: str, by_path: PlaylistRow, title_first: bool) -> PlaylistRow:
    """A label read in the order that the file's other labels have. Where it is only a title, the path's names."""
    dashes, described = list(DASH.finditer(label)), split(label)
    if not described.artist or (by_path.artist and squashed(label) == squashed(by_path.title or "")):
        return (
            by_path._replace(title=label or by_path.title)
            if squashed(label) in squashed(by_path.title or "")
            else by_path
        )
    if title_first and dashes:
        return PlaylistRow(label[dashes[-1].end() :], label[: dashes[-1].start()])
    return split(TRACK_NUMBER.sub("", label))


def _by_paths(paths: list[PurePosixPath]) -> list[PlaylistRow]:
    names = [AUDIO_FILE.sub("", path.name) for path in paths]
    numbered = sum(bool(ALBUM_TRACK.match(name)) for name in names) > max(1, len(names) / 2)
    named = [split((ALBUM_TRACK if numbered else TRACK_NUMBER).sub("", name)) for name in names]
    named = [PlaylistRow() if VERSION_NOTE.match(row.title or "") else row for row in named]
    # A title alone may have a dash in it, so a dash follows an artist only if most of the names have one.
    usual = sum(bool(row.artist) for row in named) > len(named) / 2
    return [_by_path(name, row, _folders(path), usual) for name, row, path in zip(names, named, paths, strict=True)]


def _by_path(name: str, named: PlaylistRow, folders: list[str], names_have_artists: bool) -> PlaylistRow:
    """From "Artist - Title.mp3", or a library's "Artist/Album/01 Title.mp3". Other folders may be named anything."""
    top, above, album = ["", "", "", *folders][-3:]
    if named.artist and named.title:
        if squashed(named.artist) in (squashed(above), squashed(album)) or above.lower().startswith(
            ("various", "compil")
        ):
            return named
        if names_have_artists:
            return PlaylistRow(named.title, named.artist) if squashed(named.title) == squashed(above) else named
    if not ALBUM_TRACK.match(name) or PLAIN_FOLDER.fullmatch(album):
        return PlaylistRow(title=name)
    title, folder = ALBUM_TRACK.sub("", name), split(album)
    names_artist = folder.artist and not YEAR.fullmatch(folder.artist) and not VERSION_NOTE.match(folder.title or "")
    if PLAIN_FOLDER.fullmatch(above) or top.lower() in HOMES:  # "Music/Artist - Album/01 Title.mp3"
        return PlaylistRow(folder.artist, title, folder.title) if names_artist else PlaylistRow(title=title)
    if names_artist and squashed(folder.artist or "") != squashed(above):
        return PlaylistRow(title=title)  # "Rock/Ivo - Tides" or "Ivo/Tides - The Outtakes"
    return PlaylistRow(above, title, folder.title if names_artist else album)


def _path(location: str) -> PurePosixPath:
    return PurePosixPath((unquote(location) if "://" in location else location).replace("\\", "/"))


def _folders(path: PurePosixPath) -> list[str]:
    return [folder for folder in path.parent.parts if not DISC_FOLDER.fullmatch(folder)]
