"""Songs that one member has under a joined credit ("Ivo, Rua") and another under its first artist ("Ivo; Rua").

They are stored apart, since no member's names decide another's plays. An answer about a whole audience may still count
them as one, on the evidence of that audience's names. Results are pairs of a song and a member who has it.
"""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import ColumnElement, func, select, tuple_

from bot.catalog import names
from bot.catalog.aliases import Alias, Trust
from bot.catalog.matching import MOST_COMPARED, NAMESAKE_GAP_MS
from bot.catalog.sql import aliases as aliases_sql
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import aliases, credits


async def with_song(conn: Connection, audience: Collection[int], song: int) -> set[tuple[int, int]]:
    """The audience's other songs that are this one, with its credit joined in another way."""
    known = await _of_audience(conn, audience, aliases.c.song == song)
    stems = {one.stem or one.key for one in known}
    others = await _of_audience(conn, audience, among(aliases.c.stem, stems) | among(aliases.c.key, stems))
    return _held(_same([one for one in others if one.song != song], known))


async def with_artist(conn: Connection, audience: Collection[int], key: int) -> set[tuple[int, int]]:
    """The audience's songs whose joined credit holds the artist, where someone in it has the song credited to them."""
    credited = select(credits.c.song, credits.c.member).where(credits.c.artist == key)
    theirs = tuple_(aliases.c.song, aliases.c.member).in_(credited)
    stems = select(func.coalesce(aliases.c.stem, aliases.c.key)).where(theirs, among(aliases.c.member + 0, audience))
    joined = await _of_audience(conn, audience, aliases.c.stem.in_(stems.correlate(None)), ~theirs)
    if not (joined := [one for one in joined if key in names.mentioned(one.artists[0])]):
        return set()
    return _held(_same(joined, await _of_audience(conn, audience, theirs)))


async def _of_audience(conn: Connection, audience: Collection[int], *conditions: ColumnElement[bool]) -> list[Alias]:
    whose = among(aliases.c.member + 0, audience)
    return await aliases_sql.where(conn, *conditions, whose, aliases.c.trust > Trust.SERVICE)


def _same(candidates: list[Alias], known: list[Alias]) -> list[Alias]:
    """The candidates that are the same song as one of the known aliases."""
    by_stem = defaultdict(list)
    for one in known:
        by_stem[one.stem or one.key].append(one)
    return [
        one
        for one in candidates
        if any(_joined_otherwise(one, other) for other in by_stem[one.stem or one.key][:MOST_COMPARED])
    ]


def _joined_otherwise(one: Alias, other: Alias) -> bool:
    """For aliases with the same title: whether one credit begins with the other, or they differ only in their joins."""
    if one.duration_ms and other.duration_ms and abs(one.duration_ms - other.duration_ms) > NAMESAKE_GAP_MS:
        return False
    parts, other_parts = (map(names.artist_key, names.parts(alias.artists[0])) for alias in (one, other))
    return one.key != other.key and all(a == b for a, b in zip(parts, other_parts, strict=False))


def _held(listed: list[Alias]) -> set[tuple[int, int]]:
    return {(one.song, one.member) for one in listed if one.member is not None}
