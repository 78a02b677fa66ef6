"""The most played songs, artists and albums. Skips and what a member has blocked do not count."""

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Column, ColumnElement, Subquery, func, literal, select

from bot.catalog.sql import albums
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import aliases, credits, plays
from bot.stats.sql import scopes
from bot.stats.sql.scopes import KEPT, Scope

# For this many members a shortlist of songs is counted first, and the rest only if one of them could have a place.
CROWD = 50
SHORTLIST_BY_LISTENERS, SHORTLIST_BY_PLAYS = 100, 2  # songs for each place


class Ranked(StrEnum):
    SONGS = "songs"
    ARTISTS = "artists"
    ALBUMS = "albums"


class Count(NamedTuple):
    key: int  # a song's id, or an artist's or album's key
    plays: int
    listeners: int


class Played(NamedTuple):
    plays: int
    listener: int  # one of them


async def top(conn: Connection, of: Ranked, scope: Scope, limit: int) -> list[Count]:
    """Ranked by listeners, then by plays without the keenest listener's, then by all plays.

    So one member's repeats cannot lead a server's list, and a single member's list is in order of plays.
    Of two equals, the one stored first leads: songs' own ids depend on what others have played.
    A collaboration counts for each of its artists.
    """
    if of is Ranked.SONGS and await _is_crowd(conn, scope):
        # Whoever has played a song has an alias of it, so a song has no more listeners than aliases.
        listed, most = await _shortlist(conn, scope, aliases.c.song, SHORTLIST_BY_LISTENERS * limit)
        found = await _top(conn, of, listed, limit)
        if len(found) == limit and found[-1].listeners > most:
            return found
    return await _top(conn, of, await scopes.for_grouping(conn, scope), limit)


async def most_played(conn: Connection, scope: Scope, limit: int) -> dict[int, Played]:
    """Songs by their plays alone, whoever played them. Of two equals, the one stored first leads."""
    if await _is_crowd(conn, scope):
        listed, most = await _shortlist(conn, scope, plays.c.song, SHORTLIST_BY_PLAYS * limit)
        found = await _most_played(conn, listed, limit)
        if len(found) == limit and min(each.plays for each in found.values()) > most:
            return found
    return await _most_played(conn, await scopes.for_grouping(conn, scope), limit)


async def _is_crowd(conn: Connection, scope: Scope) -> bool:
    return scope.artist is None and len(scope.members) >= CROWD and await scopes.is_large(conn, scope)


async def _shortlist(conn: Connection, scope: Scope, song: Column[int], length: int) -> tuple[ColumnElement[bool], int]:
    """The scope's plays of the songs that have most rows in the column's table, and the most rows that another has."""
    query = select(song, func.count()).group_by(song).order_by(func.count().desc()).limit(length)
    songs, counts = zip(*await conn.execute(query), strict=True)
    return await scopes.within(conn, scope, by_song=True) & among(plays.c.song, songs), counts[-1]


async def _most_played(conn: Connection, chosen: ColumnElement[bool], limit: int) -> dict[int, Played]:
    query = select(plays.c.song, func.count(), func.min(plays.c.member)).where(chosen, KEPT).group_by(plays.c.song)
    rows = await conn.execute(query.order_by(func.count().desc(), func.min(plays.c.id)).limit(limit))
    return {song: Played(times, listener) for song, times, listener in rows}


async def _top(conn: Connection, of: Ranked, chosen: ColumnElement[bool], limit: int) -> list[Count]:
    each = _by_member(of, chosen).c
    total, listeners = func.sum(each.plays), func.count()
    shared = listeners.desc(), (total - func.max(each.plays)).desc(), total.desc()
    query = select(each.key, total, listeners).where(each.key.is_not(None)).group_by(each.key)
    query = query.order_by(*shared, func.min(each.first), func.min(each.position), each.key).limit(limit)
    return [Count(key, int(times), people) for key, times, people in await conn.execute(query)]


def _by_member(of: Ranked, chosen: ColumnElement[bool]) -> Subquery:
    """key, plays, first, position: a row for each member and each song, artist or album."""
    groups = [plays.c.song, plays.c.member, *[plays.c.alias] * (of is Ranked.ALBUMS)]
    counts, unordered = (func.count().label("plays"), func.min(plays.c.id).label("first")), literal(0).label("position")
    counted = select(*groups, *counts).where(chosen, KEPT).group_by(*groups)
    if of is Ranked.SONGS:
        return counted.add_columns(plays.c.song.label("key"), unordered).subquery()
    by_song = counted.subquery()
    if of is Ranked.ARTISTS:
        its = (credits.c.song == by_song.c.song) & (credits.c.member == by_song.c.member)
        keyed = select(by_song, credits.c.artist.label("key"), credits.c.position).join_from(by_song, credits, its)
    else:
        keyed = select(by_song, albums.of_play(by_song.c.alias).label("key"), unordered)
    rows = keyed.subquery().c
    earliest = func.min(rows.first).label("first"), func.min(rows.position).label("position")
    return select(rows.key, func.sum(rows.plays).label("plays"), *earliest).group_by(rows.key, rows.member).subquery()
