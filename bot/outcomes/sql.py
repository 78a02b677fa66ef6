"""The log of suggestions. Outcomes are worked out when read, so a late import or an undo corrects them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Exists,
    Select,
    case,
    delete,
    exists,
    func,
    select,
    tuple_,
    type_coerce,
)

from bot.clock import EPOCH, to_ms
from bot.db.database import Connection
from bot.db.statements import among, insert
from bot.db.tables.members import opinions
from bot.db.tables.music import credits, plays
from bot.db.tables.suggestions import suggestions
from bot.members.sql.opinions import KEPT_OUT, Verdict

MOST_KEPT = 2_000  # for each member
KEPT_FOR = timedelta(days=180)
ANSWERED_WITHIN = timedelta(days=14)  # a later play or verdict is not put down to the suggestion
TIME_TO_ANSWER = timedelta(days=1)
OUTCOMES = ("tried", "kept", "liked", "refused")

_logged = suggestions.c
_at_ms = type_coerce(_logged.suggested_at, BigInteger)


async def add(conn: Connection, member: int, rows: Sequence[Mapping[str, Any]], now: datetime) -> None:
    """Log songs, unless the same source gave them earlier today, and drop the member's oldest past the limit."""
    stamp = {"member": member, "day": (now - EPOCH).days, "suggested_at": now}
    await conn.execute(insert(conn, suggestions).on_conflict_do_nothing(), [{**row, **stamp} for row in rows])
    key, theirs = (_logged.song, _logged.day, _logged.source), _logged.member == member
    surplus = select(*key).where(theirs).order_by(_logged.suggested_at.desc()).offset(MOST_KEPT)
    await conn.execute(delete(suggestions).where(theirs, tuple_(*key).in_(surplus)))


async def expire(conn: Connection, now: datetime) -> None:
    await conn.execute(delete(suggestions).where(_logged.day < (now - KEPT_FOR - EPOCH).days))


async def played_artists(conn: Connection, member: int, keys: Iterable[int]) -> set[int]:
    played = exists().where(plays.c.song == credits.c.song, plays.c.member == member)
    query = select(credits.c.artist).where(credits.c.member == member, among(credits.c.artist, keys), played)
    return set(await conn.scalars(query.distinct()))


def with_outcomes(*conditions: ColumnElement[bool]) -> Select[Any]:
    """The log's rows, each with a column for each of `OUTCOMES`. A song was kept if it was played and not skipped."""
    until_ms = _at_ms + ANSWERED_WITHIN // timedelta(milliseconds=1)
    played = _played_since().where(plays.c.ended_ms + 0 <= until_ms)
    judged = exists().where(
        opinions.c.member == _logged.member,
        opinions.c.song == _logged.song,
        type_coerce(opinions.c.chosen_at, BigInteger).between(_at_ms, until_ms),
    )
    return select(
        suggestions,
        played.label("tried"),
        played.where(plays.c.skipped.is_not(True)).label("kept"),
        judged.where(opinions.c.verdict == Verdict.LIKED).label("liked"),
        judged.where(opinions.c.verdict.in_(KEPT_OUT)).label("refused"),
    ).where(*conditions)


async def totals(conn: Connection, members: Iterable[int], *by: str) -> Sequence[Any]:
    """By those columns: the different songs `suggested` to each member, and how many had each outcome."""
    return await _totals(conn, by, among(_logged.member, members))


async def new_song_totals(conn: Connection, member: int, now: datetime) -> Sequence[Any]:
    """Like `totals`, by `new_artist`, for the new songs that the member has had the chance to try."""
    return await _totals(conn, ["new_artist"], _logged.member == member, _logged.new_song, _had_chance(member, now))


async def ignored(conn: Connection, member: int, now: datetime) -> dict[int, int]:
    """For each song suggested on several days since the member last played it: on how many. Liked songs are spared."""
    liked = select(opinions.c.song).where(opinions.c.member == member, opinions.c.verdict == Verdict.LIKED)
    days = func.count(_logged.day.distinct())
    passed_over = (_logged.member == member, _had_chance(member, now), ~_played_since(), _logged.song.not_in(liked))
    query = select(_logged.song, days.label("days")).where(*passed_over).group_by(_logged.song).having(days > 1)
    return {row.song: row.days for row in await conn.execute(query)}


async def _totals(conn: Connection, by: Sequence[str], *conditions: ColumnElement[bool]) -> Sequence[Any]:
    rows = with_outcomes(*conditions).subquery().c
    flags = {name: rows[name] for name in OUTCOMES} | {"taken": (rows.kept | rows.liked) & ~rows.refused}
    ever = (func.max(case((flag, 1), else_=0)).label(name) for name, flag in flags.items())
    songs = select(*(rows[name] for name in by), *ever).group_by(rows.member, rows.song, *(rows[name] for name in by))
    each = songs.subquery().c
    groups = [each[name] for name in by]
    sums = (func.sum(each[name]).label(name) for name in flags)
    return (await conn.execute(select(*groups, func.count().label("suggested"), *sums).group_by(*groups))).all()


def _played_since() -> Exists:
    # Adding 0 makes SQLite use the index by song, and not the one by time.
    return exists().where(plays.c.song == _logged.song, plays.c.member == _logged.member, plays.c.ended_ms + 0 > _at_ms)


def _had_chance(member: int, now: datetime) -> ColumnElement[bool]:
    """A condition on the log: a day has passed, and the member has been seen listening since."""
    last_play = select(func.max(plays.c.ended_ms)).where(plays.c.member == member).scalar_subquery()
    return (_at_ms <= to_ms(now - TIME_TO_ANSWER)) & (_at_ms < last_play)
