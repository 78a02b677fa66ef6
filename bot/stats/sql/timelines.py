"""Plays over time, for recaps and an artist's page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import polars as pl
from sqlalchemy import Text, case, cast, exists, func, select

from bot.clock import from_ms, to_ms
from bot.db.database import Connection
from bot.db.statements import among, frame
from bot.db.tables.music import aliases, credits, plays, songs
from bot.stats.periods import Span
from bot.stats.sql.scopes import KEPT, Scope, for_grouping, in_span, within

USUAL_LENGTH_MS = 210_000
COUNTS = ("song", "artist", "position", "plays", "early", "skips", "first", "last_kept", "last_skip")
TALLIES: dict[str, Any] = {**dict.fromkeys(COUNTS, pl.Int64), "genres": pl.String}  # a JSON list


async def edge(conn: Connection, scope: Scope, *, last: bool = False) -> tuple[datetime, int] | None:
    """The time and song of the first play that counts, or of the `last`."""
    order = [column.desc() if last else column for column in (plays.c.ended_ms, plays.c.id)]
    query = select(plays.c.ended_ms, plays.c.song).where(await within(conn, scope), KEPT)
    row = (await conn.execute(query.order_by(*order).limit(1))).first()
    return None if row is None else (from_ms(row.ended_ms), row.song)


async def plays_by_step(conn: Connection, scope: Scope, starts: Sequence[datetime]) -> list[int]:
    """The plays from each of the `starts` to the next."""
    later = [(plays.c.ended_ms >= to_ms(start), step) for step, start in enumerate(starts)][::-1]
    query = select(case(*later).label("step"), func.count().label("plays"))
    query = query.where(await within(conn, scope), KEPT)
    counted = {row.step: row.plays for row in await conn.execute(query.group_by("step"))}
    return [counted.get(step, 0) for step in range(len(starts))]


async def time_played(conn: Connection, scope: Scope) -> int:
    """In milliseconds, with what was heard of skipped plays. A play of unknown length counts as the whole song."""
    length = select(aliases.c.duration_ms).where(aliases.c.id == plays.c.alias).scalar_subquery()
    heard = func.coalesce(plays.c.played_ms, case((KEPT, func.coalesce(length, USUAL_LENGTH_MS)), else_=0))
    return int(await conn.scalar(select(func.sum(heard)).where(await within(conn, scope))) or 0)


async def tallies(conn: Connection, scope: Scope, middle: datetime) -> pl.DataFrame:
    """The `TALLIES` of each song, once for each of its artists. `early` plays came before `middle`."""
    query = select(
        plays.c.member,
        plays.c.song,
        func.count().filter(KEPT).label("plays"),
        func.count().filter(KEPT, plays.c.ended_ms < to_ms(middle)).label("early"),
        func.count().filter(plays.c.skipped).label("skips"),
        func.min(plays.c.id).label("first"),
        func.max(plays.c.ended_ms).filter(KEPT).label("last_kept"),
        func.max(plays.c.ended_ms).filter(plays.c.skipped).label("last_skip"),
    )
    each = query.where(await for_grouping(conn, scope)).group_by(plays.c.song, plays.c.member).subquery()
    its = (credits.c.song == each.c.song) & (credits.c.member == each.c.member)
    described = select(
        each.c.song,
        credits.c.artist,
        func.coalesce(credits.c.position, 0),
        *(func.sum(count).cast(plays.c.member.type) for count in (each.c.plays, each.c.early, each.c.skips)),
        func.min(each.c.first),
        func.max(each.c.last_kept),
        func.max(each.c.last_skip),
        select(cast(songs.c.genres, Text)).where(songs.c.id == each.c.song).scalar_subquery(),
    )
    described = described.outerjoin_from(each, credits, its).group_by(each.c.song, credits.c.artist, credits.c.position)
    return await frame(conn, described, TALLIES)


async def obsessions(
    conn: Connection, scope: Scope, spans: Iterable[Span], fewest_plays: int
) -> list[tuple[int, int] | None]:
    """For each part of the scope's span: the song with most listeners and then most plays, and its plays."""
    listeners = [func.count(plays.c.member.distinct()).desc()] * (len(scope.members) > 1)
    query = select(plays.c.song, func.count()).where(await within(conn, replace(scope, span=Span())), KEPT)
    query = query.group_by(plays.c.song).having(func.count() >= fewest_plays)
    query = query.order_by(*listeners, func.count().desc(), func.min(plays.c.id)).limit(1)
    rows = [(await conn.execute(query.where(in_span(span)))).first() for span in spans]
    return [None if row is None else (row[0], row[1]) for row in rows]


async def songs_heard(conn: Connection, scope: Scope) -> list[int]:
    """Those that were kept or skipped."""
    return list(await conn.scalars(select(plays.c.song).where(await within(conn, scope)).distinct()))


async def heard_before(conn: Connection, members: Iterable[int], artists: Iterable[int], moment: datetime) -> set[int]:
    """Those of the artists whom any of the members had played by then, without skipping."""
    theirs = (plays.c.song == credits.c.song) & (plays.c.member == credits.c.member)
    earlier = exists().where(theirs, KEPT, plays.c.ended_ms + 0 < to_ms(moment))
    asked = select(credits.c.artist).where(among(credits.c.artist, artists)).distinct().subquery()
    heard = exists().where(credits.c.artist == asked.c.artist, among(credits.c.member + 0, members), earlier)
    return set(await conn.scalars(select(asked).where(heard)))
