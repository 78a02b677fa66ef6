"""Recognises a file by its content, and reads and checks all of it. Nothing here touches the database."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import polars as pl

from bot.catalog.sql.facts import FACTS
from bot.catalog.sql.songs import DESCRIPTION
from bot.errors import UserError
from bot.history.files import tables
from bot.history.files.contents import MAX_ROWS, Contents, UnreadableFile, limit_rows, tidy
from bot.history.files.documents import Document
from bot.history.files.formats import apple, lines, own, playlists, scrobbles, song_tables, spotify
from bot.history.files.parts import File, Part, naming_file, parts_of
from bot.history.sources import Source

RICH_TEXT = b"{\\rtf"
NOT_PLAIN = (b"%PDF", b"PAR1", RICH_TEXT)
FINISHING = {Source.SPOTIFY_EXTENDED: spotify.finish_extended, Source.APPLE_MUSIC: apple.finish}
NOT_RECOGNISED = (
    "no listening history or playlist was found in it. Auxcord reads exports from Spotify, Last.fm, ListenBrainz, "
    "Apple Music, Exportify and TuneMyMusic, M3U files, tables with an artist and a title column, and lists of "
    "“artist - title” lines."
)


def read_file(file: File) -> list[Contents]:
    """Everything in the file, one `Contents` for each kind of thing. Raises `UserError` if any of it is broken."""
    found: list[Contents] = []
    count, cause = 0, NOT_RECOGNISED
    for part in parts_of(file):
        with naming_file(part.label):
            for contents in _read_part(part):
                found.append(contents)
                count += contents.read
                limit_rows(count)
            if not found and part.label == file.name:
                cause = _why_not(part)
        del part  # before the next is unpacked
    with naming_file(file.name):
        if not found:
            raise UnreadableFile(cause)
        if any(contents.holds_plays for contents in found):  # a service's export, whose other tables are no playlists
            found = [contents for contents in found if not contents.guessed]
        return _by_kind(found)


def read_songs(file: File) -> pl.DataFrame:
    """The songs of a playlist or catalog file, in order.

    Columns: playlist, playlist_name, those of `DESCRIPTION` and those of `FACTS`, null where the file has none.
    """
    schema = {"playlist": pl.Int64, "playlist_name": pl.String, **DESCRIPTION, **FACTS}
    found = [contents for contents in read_file(file) if "playlist" in contents.rows.columns]
    if not any(contents.rows.height for contents in found):
        raise UserError(f"{file.name} holds no playlist or table whose songs have both an artist and a title.")
    return pl.concat([pl.DataFrame(schema=schema), _joined(found).rows], how="diagonal_relaxed").select(list(schema))


def _read_part(part: Part) -> list[Contents]:
    if part.data.startswith(b"PAR1"):
        table = tables.from_parquet(part)
        return [] if table is None else [_read_table(table, part.stem)]
    document = Document(part.data)
    if document.is_json:
        return _read_document(document, part.name)
    if part.encoding is None or part.data.startswith(NOT_PLAIN):
        return []
    try:
        contents = _read_text(part)
    except UnicodeError:
        raise UnreadableFile("its text is damaged. Save it again as UTF-8.") from None
    return [] if contents is None else [replace(contents, code_page=part.code_page)]


def _why_not(part: Part) -> str:
    if not part.data.strip():
        return "it is empty."
    if (document := Document(part.data)).is_json:
        document.entries()  # a file that is cut short may have lost the fields by which it is known
    elif part.data.startswith(RICH_TEXT):
        return "it is rich text. Save it as plain text, and import that."
    elif part.encoding and not part.data.startswith(NOT_PLAIN) and (fault := tables.header_fault(part)):
        return fault
    return NOT_RECOGNISED


def _read_document(document: Document, name: str) -> list[Contents]:
    keys = document.keys
    if {"ts", "ms_played"} <= keys and any(key.startswith("master_metadata") for key in keys):
        return [spotify.extended(document, name)]
    if {"endTime", "msPlayed"} <= keys:
        return [spotify.account(document)]
    if {"listened_at", "track_metadata"} <= keys:
        return [scrobbles.listenbrainz(document)]
    if {"track", "uts", "artist"} <= keys:
        return [scrobbles.lastfm_pages(document)]
    if {"Title", "Artist", "Album"} <= keys and document.is_list:
        return [apple.library(document)]
    if "plays" in keys and keys & {"ended_at", "auxcord_export"}:
        return own.export(document)
    if "playlists" in keys and ("items" in keys or {"tracks", "track_name"} <= keys) and not document.is_list:
        return [playlists.spotify_playlists(document)]
    if "tracks" in keys and ({"artist", "track"} <= keys or "bannedTracks" in keys) and not document.is_list:
        return [playlists.spotify_library(document)]
    return []


def _read_text(part: Part) -> Contents | None:
    if (table := tables.from_text(part)) is not None:
        return _read_table(table, part.stem)
    stripped = (line.strip()[: lines.LONGEST_LINE] for line in part.lines())
    filled = list(islice(filter(None, stripped), MAX_ROWS + 1))
    return lines.m3u(filled, part.stem) if lines.is_m3u(filled) else lines.typed(filled, part.stem)


def _read_table(table: pl.DataFrame, name: str) -> Contents:
    has = set(table.columns)
    if "description" in has and "title" not in has:
        return apple.daily_tracks(table)
    if "title" not in has:
        return song_tables.artists(table)
    if "end_reason" in has:
        return apple.play_activity(table)
    if {"time", "played_ms"} <= has and has & {"reason", "private"}:
        return spotify.extended_table(table)
    if scrobbles.is_history(table):
        return scrobbles.table(table)
    return song_tables.songs(table, name)


def _by_kind(found: list[Contents]) -> list[Contents]:
    kinds: dict[tuple[Source, bool], list[Contents]] = {}
    while found:
        contents = found.pop(0)
        kinds.setdefault((contents.source, contents.holds_artists), []).append(contents)
    joined = [_joined(kinds.pop(kind)) for kind in list(kinds)]
    return [FINISHING[one.source](one) if one.source in FINISHING else one for one in joined]


def _joined(parts: list[Contents]) -> Contents:
    frames, playlists_so_far = [], 0
    for part in parts:
        rows = part.rows
        if "playlist" in rows.columns and rows.height:
            name = tidy(pl.col("playlist_name")).str.head(200)
            rows = rows.with_columns(name, pl.col("playlist").rank("dense").cast(pl.Int64) + playlists_so_far)
            playlists_so_far += rows["playlist"].n_unique()
        frames.append(rows)
    left_out = sum((part.left_out for part in parts), Counter[str]())
    rows = pl.concat(frames, how="diagonal_relaxed")
    duplicates, guessed = sum(part.duplicates for part in parts), any(part.guessed for part in parts)
    choices = tuple(each for part in parts for each in part.choices)
    code_page = next((part.code_page for part in parts if part.code_page), None)
    return Contents(parts[0].source, rows, left_out, duplicates, guessed, choices, code_page)
