"""Plays over time, for recaps and an artist's page."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import polars as pl
from sqlalchemy import BigInteger, case, cast, exists, func, literal, select

from bot.clock import from_ms, to_ms
from bot.db.database import Connection
from bot.db.statements import among, frame
from bot.db.tables.music import aliases, credits, plays, songs
from bot.members.sql.opinions import not_blocked
from bot.stats.sql.play_counts import kept
from bot.stats.sql.rankings import Scope, within

USUAL_LENGTH_MS = 210_000
TALLIES = ("step", "member", "song", "plays", "skips", "ms", "first", "last_kept", "last_skip")


async def edge(conn: Connection, scope: Scope, *, last: bool = False) -> tuple[datetime, int] | None:
    """The time and song of the first play that counts, or of the `last`."""
    order = [column.desc() if last else column for column in (plays.c.ended_ms, plays.c.id)]
    query = select(plays.c.ended_ms, plays.c.song).where(await within(conn, scope), kept())
    row = (await conn.execute(query.order_by(*order).limit(1))).first()
    return None if row is None else (from_ms(row.ended_ms), row.song)


async def tallies(conn: Connection, scope: Scope, starts: Sequence[datetime]) -> pl.DataFrame:
    """The `TALLIES` of each member's song, from each of the `starts` to the next.

    `ms` includes what was heard of skipped plays. A play of unknown length counts as the whole song.
    """
    later = [(plays.c.ended_ms >= to_ms(start), step) for step, start in enumerate(starts)][:0:-1]
    step = (case(*later, else_=0) if later else cast(literal(0), BigInteger)).label("step")
    skipped = plays.c.skipped.is_(True)
    length = select(aliases.c.duration_ms).where(aliases.c.id == plays.c.alias).scalar_subquery()
    heard = func.coalesce(plays.c.played_ms, case((skipped, 0), else_=func.coalesce(length, USUAL_LENGTH_MS)))
    query = select(
        step,
        plays.c.member,
        plays.c.song,
        func.count().filter(plays.c.skipped.is_not(True)),
        func.count().filter(skipped),
        cast(func.sum(heard), BigInteger),
        func.min(plays.c.id),
        func.max(plays.c.ended_ms).filter(plays.c.skipped.is_not(True)),
        func.max(plays.c.ended_ms).filter(skipped),
    )
    query = query.where(await within(conn, scope)).group_by(plays.c.song, plays.c.member, "step").having(not_blocked())
    return await frame(conn, query, dict.fromkeys(TALLIES, pl.Int64))


async def credited(conn: Connection, members: Iterable[int], ids: Iterable[int]) -> pl.DataFrame:
    """Columns `member`, `song` and `artist`."""
    query = select(credits.c.member, credits.c.song, credits.c.artist)
    query = query.where(among(credits.c.song, ids), among(credits.c.member + 0, members))
    return await frame(conn, query, dict.fromkeys(("member", "song", "artist"), pl.Int64))


async def genres(conn: Connection, ids: Iterable[int]) -> pl.DataFrame:
    """Columns `song` and `genres`, for the songs that have any."""
    query = select(songs.c.id, songs.c.genres).where(among(songs.c.id, ids), songs.c.genres.is_not(None))
    return await frame(conn, query, {"song": pl.Int64, "genres": pl.List(pl.String)})


async def heard_before(conn: Connection, members: Iterable[int], artists: Iterable[int], moment: datetime) -> set[int]:
    """Those of the artists whom any of the members had played by then, without skipping."""
    theirs = (plays.c.song == credits.c.song) & (plays.c.member == credits.c.member)
    earlier = exists().where(theirs, plays.c.skipped.is_not(True), plays.c.ended_ms + 0 < to_ms(moment))
    query = select(credits.c.artist).where(among(credits.c.artist, artists), among(credits.c.member + 0, members))
    return set(await conn.scalars(query.where(earlier).distinct()))
