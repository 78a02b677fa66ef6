"""Tells a file's format by its content, and hands it to that format's reader."""

import re
from dataclasses import replace
from itertools import islice

import polars as pl

from bot.history.files import limits, tables
from bot.history.files.contents import Contents
from bot.history.files.documents import Document
from bot.history.files.formats import (
    apple,
    deezer,
    itunes,
    m3u,
    playlists,
    rockbox,
    scrobbles,
    song_tables,
    spotify,
    typed,
    xspf,
    youtube,
)
from bot.history.files.limits import UnreadableFile
from bot.history.files.parts import Part
from bot.history.sources import Source

PARQUET, RICH_TEXT, GZIP = b"PAR1", b"{\\rtf", b"\x1f\x8b"
NOT_PLAIN = (b"%PDF", PARQUET, RICH_TEXT, GZIP, b"PK\x03\x04")
MARKUP = re.compile(r"<[?!]|<[a-z]+[\s>]", re.IGNORECASE)
LONGEST_LINE = 4_000
NOT_RECOGNISED = (
    "no listening history or playlist was found in it. Auxcord reads exports from Spotify, Apple Music, YouTube Music, "
    "Deezer, Last.fm, ListenBrainz, Maloja, Pano Scrobbler, Rockbox, iTunes, Exportify and TuneMyMusic; M3U, XSPF and "
    "JSPF playlists; tables with an artist and a title column; and lists of “artist - title” lines."
)


class UnreadableTable(UnreadableFile):
    """The fault of a table that is no service's history, and so may be a side file of one."""


class TimezoneNeeded(Exception):
    """The file may give local times, and was read without its member's time zone."""


def read_part(part: Part, timezone: str | None) -> list[Contents]:
    """What one file holds: nothing, if its format is unknown."""
    if part.is_workbook:
        return _read_workbook(part)
    if part.data.startswith(PARQUET):
        table = tables.from_parquet(part)
        return [] if table is None else [_read_table(table, part.stem)]
    document = Document(part.data)
    if document.is_json:
        return _read_document(document, part)
    if part.data.startswith(NOT_PLAIN) or part.encoding is None:
        return []
    try:
        found = (_read_markup if MARKUP.match(document.head) else _read_text)(part, document.head, timezone)
    except UnicodeError:
        raise UnreadableTable("its text is damaged. Save it again as UTF-8.") from None
    return [replace(contents, code_page=part.code_page) for contents in found]


def why_not(part: Part) -> str:
    """Why `read_part` found nothing."""
    if not part.data.strip():
        return "it is empty."
    if (document := Document(part.data)).is_json:
        document.entries()  # a file that is cut short may have lost the fields by which it is known
    elif part.is_workbook:
        return "no sheet of this spreadsheet has columns headed “artist” and “title”."
    elif part.data.startswith(RICH_TEXT):
        return "it is rich text. Save it as plain text, and import that."
    elif part.data.startswith(GZIP):
        return "it is a .gz or .tgz archive. Unpack it and import the files in it, or order the export as a zip."
    elif part.encoding and not part.data.startswith(NOT_PLAIN) and (fault := tables.header_fault(part)):
        return fault
    return NOT_RECOGNISED


def _read_document(document: Document, part: Part) -> list[Contents]:
    keys = document.keys
    if {"ts", "ms_played"} <= keys and any(key.startswith("master_metadata") for key in keys):
        return [spotify.extended(document, part.name)]
    if {"endTime", "msPlayed"} <= keys:
        return [spotify.account(document)]
    if {"listened_at", "track_metadata"} <= keys:
        return [scrobbles.listenbrainz(document)]
    if {"track", "uts", "artist"} <= keys:
        return [scrobbles.lastfm_pages(document)]
    if {"scrobbles", "time", "track", "artists"} <= keys and not document.is_list:
        return [scrobbles.maloja(document)]
    if {"timeMs", "artist", "track"} <= keys:
        return [scrobbles.pano(document)]
    if {"header", "title", "time"} <= keys and "YouTube" in document.head:
        return youtube.from_json(document)
    if {"Title", "Artist"} <= keys and keys & {"Album", "Composer"} and document.is_list:
        return [apple.library(document)]
    if "plays" in keys and keys & {"ended_at", "auxcord_export"}:
        from bot.history.files.formats import own  # it needs the database code, which triples the worker's start-up

        return own.export(document)
    if "playlists" in keys and ("items" in keys or {"tracks", "track_name"} <= keys) and not document.is_list:
        return [playlists.spotify_playlists(document)]
    if "tracks" in keys and ({"artist", "track"} <= keys or "bannedTracks" in keys) and not document.is_list:
        return [playlists.spotify_library(document)]
    if "track" in keys and re.match(r'\{\s*"playlist"\s*:\s*\{', document.head):
        return [xspf.from_json(document, part.stem)]
    return []


def _read_markup(part: Part, head: str, timezone: str | None) -> list[Contents]:
    if "<plist" in head:
        return [itunes.library(part)] if "<key>Tracks</key>" in head else []
    if "<trackList" in head:
        return [xspf.from_xml(part)]
    return youtube.from_html(part, _known(timezone)) if "mdl-" in head else []


def _read_text(part: Part, head: str, timezone: str | None) -> list[Contents]:
    if rockbox.is_log(head):
        return [rockbox.log(part, _known(timezone))]
    try:
        table = tables.from_text(part)
    except UnreadableFile as fault:
        raise (fault if apple.is_play_activity(head) else UnreadableTable(*fault.args)) from None
    if table is not None:
        return [_read_table(table, part.stem)]
    stripped = (line.strip()[:LONGEST_LINE] for line in part.lines())
    lines = list(islice(filter(None, stripped), limits.MAX_ROWS + 1))
    contents = m3u.playlist(lines, part.stem) if m3u.is_m3u(lines) else typed.playlist(lines, part.stem)
    return [contents] if contents else []


def _known(timezone: str | None) -> str:
    if timezone is None:
        raise TimezoneNeeded
    return timezone


def _read_workbook(part: Part) -> list[Contents]:
    sheets = dict(tables.from_workbook(part))
    if any("played_s" in table.columns for table in sheets.values()):
        sheets = deezer.wanted_sheets(sheets)
    return [_read_table(table, name if len(sheets) > 1 else part.stem) for name, table in sheets.items()]


def _read_table(rows: pl.DataFrame, name: str) -> Contents:
    has, table = set(rows.columns), Contents(Source.TABLE, rows)
    if {"title", "end_reason"} <= has:
        return apple.play_activity(table.without_damaged())
    if {"title", "played_s"} <= has:
        return deezer.history(table.without_damaged())
    try:
        table = table.without_damaged()
        if "description" in has and "title" not in has:
            return apple.daily_tracks(table.rows)
        if "title" not in has:
            return song_tables.artists(table)
        if {"time", "played_ms"} <= has and has & {"reason", "private"}:
            return spotify.extended_table(table)
        return scrobbles.table(table) if scrobbles.is_history(table.rows) else song_tables.songs(table, name)
    except UnreadableFile as fault:
        raise UnreadableTable(*fault.args) from None
