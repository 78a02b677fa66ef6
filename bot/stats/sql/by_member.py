"""Each member's plays of songs and artists, as frames. As in all statistics, skips and blocks do not count."""

from collections.abc import Collection, Iterable
from datetime import datetime

import polars as pl
from sqlalchemy import ColumnElement, Subquery, exists, func, select, tuple_

from bot.db.database import Connection
from bot.db.statements import among, frame
from bot.db.tables.music import credits, plays
from bot.stats.periods import Span
from bot.stats.sql.scopes import KEPT, Scope, for_grouping, in_span, within


async def songs_between(
    conn: Connection, members: Collection[int], guild: int | None, since: datetime, until: datetime
) -> pl.DataFrame:
    """member, song, artist, position, plays: a row for each artist of each song, in the order they were stored."""
    counted = _by_song(await for_grouping(conn, Scope(members, guild, Span(since, until))), extra=func.min(plays.c.id))
    query = select(counted.c.member, counted.c.song, credits.c.artist, credits.c.position, counted.c.plays)
    query = query.join_from(counted, credits, _credited(counted)).order_by(counted.c.extra, credits.c.position)
    return await frame(conn, query, dict.fromkeys(("member", "song", "artist", "position", "plays"), pl.Int64))


async def songs_by(conn: Connection, members: Collection[int], guild: int | None, artist: int) -> pl.DataFrame:
    """member, song, plays: the songs whose first artist has this key, in the order they were stored."""
    theirs = select(credits.c.song, credits.c.member).where(credits.c.artist == artist, credits.c.position == 0)
    heard = await within(conn, Scope(members, guild), by_song=True)
    counted = _by_song(heard, tuple_(plays.c.song, plays.c.member).in_(theirs), extra=func.min(plays.c.id))
    query = select(counted.c.member, counted.c.song, counted.c.plays).order_by(counted.c.extra)
    return await frame(conn, query, dict.fromkeys(("member", "song", "plays"), pl.Int64))


async def first_plays(
    conn: Connection, members: Collection[int], guild: int | None, songs: Iterable[int]
) -> pl.DataFrame:
    """member, song, first_ms: when each member first kept each of these songs."""
    heard = await within(conn, Scope(members, guild), by_song=True)
    counted = _by_song(heard, among(plays.c.song, songs), extra=func.min(plays.c.ended_ms))
    query = select(counted.c.member, counted.c.song, counted.c.extra)
    return await frame(conn, query, dict.fromkeys(("member", "song", "first_ms"), pl.Int64))


async def song_totals(conn: Connection, member: int, songs: Iterable[int]) -> dict[int, int]:
    heard = await within(conn, Scope([member]), by_song=True)
    counted = _by_song(heard, among(plays.c.song, songs), plays.c.member == member)
    return {row.song: row.plays for row in await conn.execute(select(counted))}


async def songs_of_familiar_artists(conn: Connection, owner: int, songs: Iterable[int], other: int) -> set[int]:
    """Those of the owner's songs by an artist whom the other member has played."""
    theirs = credits.alias("theirs")
    played = exists().where(plays.c.song == theirs.c.song, plays.c.member == other, KEPT)
    familiar = exists().where(theirs.c.artist == credits.c.artist, theirs.c.member == other, played)
    query = select(credits.c.song).where(among(credits.c.song, songs), credits.c.member == owner, familiar)
    return set(await conn.scalars(query))


async def artists_of(conn: Connection, member: int, fewest_plays: int) -> list[int]:
    """The keys of the artists whom the member has played so many times."""
    counted = _by_song(await for_grouping(conn, Scope([member])))
    query = select(credits.c.artist).join_from(counted, credits, _credited(counted)).group_by(credits.c.artist)
    return list(await conn.scalars(query.having(func.sum(counted.c.plays) >= fewest_plays)))


async def artist_totals(
    conn: Connection, members: Collection[int], guild: int | None, artists: Collection[int], span: Span
) -> pl.DataFrame:
    """artist, member, plays, latest: each member's plays of these artists until the span ends, and those within it."""
    theirs = among(credits.c.artist, artists)
    heard = await within(conn, Scope(members, guild, Span(end=span.end)), by_song=True)
    latest = func.count().filter(in_span(span))
    counted = _by_song(heard, plays.c.song.in_(select(credits.c.song).where(theirs)), extra=latest)
    sums = (func.sum(each).cast(plays.c.member.type) for each in (counted.c.plays, counted.c.extra))
    query = select(credits.c.artist, counted.c.member, *sums)
    query = query.join_from(counted, credits, _credited(counted)).group_by(credits.c.artist, counted.c.member)
    totals = await frame(conn, query, dict.fromkeys(("artist", "member", "plays", "latest"), pl.Int64))
    return totals.filter(pl.col("artist").is_in(list(artists)))


def _by_song(*chosen: ColumnElement[bool], extra: ColumnElement[int] | None = None) -> Subquery:
    """member, song, plays and any `extra` aggregate of the chosen plays."""
    extras = [] if extra is None else [extra.label("extra")]
    query = select(plays.c.member, plays.c.song, func.count().label("plays"), *extras).where(*chosen, KEPT)
    return query.group_by(plays.c.song, plays.c.member).subquery()


def _credited(counted: Subquery) -> ColumnElement[bool]:
    return (credits.c.song == counted.c.song) & (credits.c.member == counted.c.member)
