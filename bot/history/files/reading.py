"""Reads and checks all of a file, which may be a zip of many. Nothing here touches the database."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import polars as pl

from bot.catalog.columns import DESCRIPTION, FACTS
from bot.errors import UserError
from bot.history.files import recognising
from bot.history.files.contents import Contents, tidy
from bot.history.files.formats import apple, scrobbles, spotify
from bot.history.files.limits import UnreadableFile, limit_rows, naming_file
from bot.history.files.parts import File, parts_of
from bot.history.files.recognising import NOT_RECOGNISED, UnreadableTable
from bot.history.sources import Source

# These services send tables of purchases, likes and searches along with the history, and some look like histories.
WITH_SIDE_TABLES = {Source.APPLE_MUSIC, Source.YOUTUBE_MUSIC, Source.DEEZER}
# What is done once all the files of a kind have been joined.
FINISHING: dict[Source, Callable[[Contents], Contents]] = {
    Source.SPOTIFY_EXTENDED: spotify.finish_extended,
    Source.APPLE_MUSIC: apple.finish,
    **dict.fromkeys(scrobbles.SOURCES, scrobbles.finish),
}


def read_file(file: File, timezone: str | None = "UTC") -> list[Contents]:
    """Everything in the file, one `Contents` for each kind of thing. Raises `UserError` if any of it is broken.

    `timezone` is the member's, for the formats that give local times. With None, those raise `TimezoneNeeded`.
    """
    found: list[tuple[str, Contents]] = []
    broken: list[tuple[str, UnreadableTable]] = []
    count, cause = 0, NOT_RECOGNISED
    for part in parts_of(file):
        with naming_file(part.label):
            try:
                for contents in recognising.read_part(part, timezone):
                    found.append((part.label, contents))
                    count += contents.read
                    limit_rows(count)
            except UnreadableTable as fault:
                broken.append((part.label, fault))
            if not found and not broken and part.label == file.name:
                cause = recognising.why_not(part)
        del part  # before the next is unpacked
    wanted = _without_side_tables(found, broken)
    found.clear()  # so that each part's rows are freed once they are joined
    with naming_file(file.name):
        if not wanted:
            raise UnreadableFile(cause)
        return _by_kind(wanted)


def read_songs(file: File) -> pl.DataFrame:
    """The songs of a playlist or catalog file, in order.

    Columns: playlist, playlist_name, those of `DESCRIPTION` and those of `FACTS`, null where the file has none.
    """
    schema = {"playlist": pl.Int64, "playlist_name": pl.String, **DESCRIPTION, **FACTS}
    found = [contents for contents in read_file(file) if "playlist" in contents.rows.columns]
    if not any(contents.rows.height for contents in found):
        raise UserError(f"{file.name} holds no playlist or table whose songs have both an artist and a title.")
    return pl.concat([pl.DataFrame(schema=schema), _joined(found).rows], how="diagonal_relaxed").select(list(schema))


def _without_side_tables(
    found: list[tuple[str, Contents]], broken: list[tuple[str, UnreadableTable]]
) -> list[Contents]:
    """Bare tables and lists count only where they cannot be the side files of an export."""
    wanted = exports = [contents for _, contents in found if not contents.guessed]
    if any(contents.source in WITH_SIDE_TABLES for contents in exports):
        histories = (label for label, contents in found if contents.guessed and contents.holds_plays)
        notes = [f"{label} was not read. If it is a history of yours, import it by itself." for label in histories]
    else:
        if broken and not exports:
            with naming_file(broken[0][0]):
                raise broken[0][1]
        notes = [f"{label} was not read: {fault}" for label, fault in broken]
        has_plays = any(contents.holds_plays for _, contents in found)
        wanted = [contents for _, contents in found if contents.holds_plays or not (has_plays and contents.guessed)]
    return [replace(first, notes=(*first.notes, *notes)) for first in wanted[:1]] + wanted[1:]


def _by_kind(found: list[Contents]) -> list[Contents]:
    kinds: dict[tuple[Source, bool], list[Contents]] = {}
    while found:
        contents = found.pop(0)
        kinds.setdefault((contents.source, contents.holds_artists), []).append(contents)
    joined = {kind: _joined(kinds.pop(kind)) for kind in list(kinds)}
    year, extended = (Source.SPOTIFY_ACCOUNT, False), (Source.SPOTIFY_EXTENDED, False)
    if year in joined and extended in joined:
        joined[year] = spotify.account_beside_extended(joined[year], joined[extended])
    return [FINISHING[one.source](one) if one.source in FINISHING else one for one in joined.values()]


def _joined(parts: list[Contents]) -> Contents:
    frames, playlists_so_far = [], 0
    for part in parts:
        rows = part.rows
        if "playlist" in rows.columns and rows.height:
            name = tidy(pl.col("playlist_name").str.head(1_000)).str.head(200)
            rows = rows.with_columns(name, pl.col("playlist").rank("dense").cast(pl.Int64) + playlists_so_far)
            playlists_so_far += rows["playlist"].n_unique()
        frames.append(rows)
    return Contents(
        parts[0].source,
        pl.concat(frames, how="diagonal_relaxed"),
        left_out=sum((part.left_out for part in parts), Counter[str]()),
        duplicates=sum(part.duplicates for part in parts),
        guessed=any(part.guessed for part in parts),
        choices=tuple(each for part in parts for each in part.choices),
        code_page=next((part.code_page for part in parts if part.code_page), None),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
    )
