"""A member's record of skipping. Plays of unknown outcome, and whatever the member has blocked, stay out of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import ColumnElement, Subquery, delete, func, literal_column, select

from bot.clock import from_ms, to_ms
from bot.db.database import Connection
from bot.db.statements import ROWS_PER_TURN, among, upsert
from bot.db.tables.music import playlist_songs, playlists, plays
from bot.db.tables.skips import noticed_skips
from bot.members.sql.opinions import not_blocked
from bot.stats.sql.play_counts import StoredPlay

QUARTER_HOUR_MS = 900_000  # every time zone is a whole number of these from UTC


async def latest(conn: Connection, member: int, songs: Iterable[int], most: int) -> defaultdict[int, list[StoredPlay]]:
    """The last few plays of each song, newest first."""
    numbered = _by_age(_known(member) & among(plays.c.song, songs))
    found = defaultdict(list)
    async with conn.stream(select(numbered).where(numbered.c.age <= most).order_by(numbered.c.age)) as result:
        async for rows in result.partitions(ROWS_PER_TURN):
            for song, ended, played, skipped, _ in rows:
                found[song].append(StoredPlay(song, from_ms(ended), played, skipped))
    return found


async def skipped_lately(conn: Connection, member: int, skips: int, of_last: int, kept: int) -> list[int]:
    """Songs with so many `skips` in their last few plays, which were `kept` so many times in all."""
    play = _by_age(_known(member)).c
    recent_skips, keeps = func.count().filter(play.skipped, play.age <= of_last), func.count().filter(~play.skipped)
    return list(await conn.scalars(select(play.song).group_by(play.song).having(recent_skips >= skips, keeps >= kept)))


async def never_skipped(conn: Connection, member: int, fewest_plays: int, limit: int) -> dict[int, int]:
    """Songs with their plays, the most played first."""
    query = (
        select(plays.c.song, func.count())
        .where(_known(member))
        .group_by(plays.c.song)
        .having(func.count() >= fewest_plays, func.count().filter(plays.c.skipped) == 0)
        .order_by(func.count().desc(), plays.c.song)
    )
    return {song: times for song, times in await conn.execute(query.limit(limit))}  # noqa: C416


async def last_known_at(conn: Connection, member: int) -> datetime | None:
    ended = await conn.scalar(select(plays.c.ended_ms).where(_known(member)).order_by(plays.c.ended_ms.desc()).limit(1))
    return None if ended is None else from_ms(ended)


async def by_quarter_hour(conn: Connection, member: int, since: datetime) -> list[tuple[int, int, int]]:
    """For each quarter of an hour with plays: its start in milliseconds, its plays and its skips."""
    start = plays.c.ended_ms - plays.c.ended_ms % literal_column(str(QUARTER_HOUR_MS))
    query = select(start, func.count(), func.count().filter(plays.c.skipped))
    rows = await conn.execute(query.where(_known(member), plays.c.ended_ms >= to_ms(since)).group_by(start))
    return [(start_ms, times, skipped) for start_ms, times, skipped in rows]


async def playlists_holding(conn: Connection, member: int, songs: Iterable[int]) -> defaultdict[int, list[str]]:
    """The names of the member's own playlists, by song."""
    query = select(playlist_songs.c.song, playlists.c.name).join(playlists).distinct().order_by(playlists.c.name)
    rows = await conn.execute(query.where(playlists.c.member == member, among(playlist_songs.c.song, songs)))
    names = defaultdict(list)
    for song, name in rows:
        names[song].append(name)
    return names


async def noticed(conn: Connection, member: int) -> frozenset[int]:
    return frozenset(await conn.scalars(select(noticed_skips.c.song).where(noticed_skips.c.member == member)))


async def set_noticed(conn: Connection, member: int, songs: Collection[int]) -> None:
    await conn.execute(delete(noticed_skips).where(noticed_skips.c.member == member))
    await upsert(conn, noticed_skips, [{"member": member, "song": song} for song in songs])


def _by_age(chosen: ColumnElement[bool]) -> Subquery:
    """Plays with their `age`, which is 1 for the latest of each song."""
    age = func.row_number().over(partition_by=plays.c.song, order_by=(plays.c.ended_ms.desc(), plays.c.id.desc()))
    query = select(plays.c.song, plays.c.ended_ms, plays.c.played_ms, plays.c.skipped, age.label("age"))
    return query.where(chosen).subquery()


def _known(member: int) -> ColumnElement[bool]:
    return (plays.c.member == member) & plays.c.skipped.is_not(None) & not_blocked()
