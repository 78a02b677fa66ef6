"""The most played songs, artists and albums. Skips and what a member has blocked do not count."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Integer, func, literal, select, tuple_

from bot.catalog.sql import albums
from bot.clock import to_ms
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import credits, plays
from bot.history.sql import shared_accounts
from bot.members.sql.opinions import not_blocked
from bot.stats.periods import Span


class Ranked(StrEnum):
    SONGS = "songs"
    ARTISTS = "artists"
    ALBUMS = "albums"


@dataclass(frozen=True)
class Scope:
    """Which plays to count."""

    members: Collection[int]
    guild: int | None = None  # decides for whom an account counts that several of them linked
    span: Span = field(default_factory=Span)
    artist: int | None = None  # a key


class Count(NamedTuple):
    key: int  # a song's id, or an artist's or album's key
    plays: int
    listeners: int


async def within(conn: Connection, scope: Scope) -> ColumnElement[bool]:
    """A condition on `plays`. It leaves skips and blocks to the caller."""
    chosen = await shared_accounts.counted(conn, scope.members, scope.guild)
    if scope.span.start:
        chosen &= plays.c.ended_ms >= to_ms(scope.span.start)
    if scope.span.end:
        chosen &= plays.c.ended_ms < to_ms(scope.span.end)
    if scope.artist is None:
        return chosen & among(plays.c.member, scope.members)
    theirs = (credits.c.artist == scope.artist) & among(credits.c.member + 0, scope.members)
    return chosen & tuple_(plays.c.song, plays.c.member).in_(select(credits.c.song, credits.c.member).where(theirs))


async def top(conn: Connection, of: Ranked, scope: Scope, limit: int | None) -> list[Count]:
    """Ranked by listeners, then by plays without the keenest listener's, then by all plays.

    So one member's repeats cannot lead a server's list, and a single member's list is in order of plays.
    Of two equals, the one stored first leads: songs' own ids depend on what others have played.
    A collaboration counts for each of its artists.
    """
    groups = [plays.c.member, plays.c.song, *[plays.c.alias] * (of is Ranked.ALBUMS)]
    by_song = (
        select(*groups, func.count().label("plays"), func.min(plays.c.id).label("first"))
        .where(await within(conn, scope), plays.c.skipped.is_not(True))
        .group_by(*groups)
        .having(not_blocked())  # once for each song, not each play
        .subquery()
    )
    keyed = select(by_song.c.member, by_song.c.plays, by_song.c.first)
    if of is Ranked.ARTISTS:
        its = (credits.c.song == by_song.c.song) & (credits.c.member == by_song.c.member)
        keyed = keyed.add_columns(credits.c.artist.label("key"), credits.c.position).join_from(by_song, credits, its)
    else:
        key = albums.of_play(by_song.c.alias) if of is Ranked.ALBUMS else by_song.c.song
        keyed = keyed.add_columns(key.label("key"), literal(0, Integer).label("position"))
    rows = keyed.subquery().c
    earliest = func.min(rows.first).label("first"), func.min(rows.position).label("position")
    each = select(rows.key, func.sum(rows.plays).label("plays"), *earliest).group_by(rows.key, rows.member).subquery().c
    total, listeners = func.sum(each.plays), func.count()
    shared = listeners.desc(), (total - func.max(each.plays)).desc(), total.desc()
    query = select(each.key, total, listeners).where(each.key.is_not(None)).group_by(each.key)
    query = query.order_by(*shared, func.min(each.first), func.min(each.position), each.key).limit(limit)
    return [Count(key, int(times), people) for key, times, people in await conn.execute(query)]
