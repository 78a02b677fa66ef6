"""Which plays a statistic counts, as conditions on `plays`. What a member has blocked is never among them."""

from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, and_, exists, func, select, true, tuple_, union

from bot.clock import to_ms
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.members import blocked_artists, members, opinions
from bot.db.tables.music import aliases, credits, origins, plays
from bot.history.sql import shared_accounts
from bot.members.sql.opinions import Verdict, not_blocked
from bot.stats.periods import Span

KEPT = plays.c.skipped.is_not(True)
LARGE_SHARE = 0.2  # of all stored plays. Reading the whole index by song is quicker than sorting that many


@dataclass(frozen=True)
class Scope:
    members: Collection[int]
    guild: int | None = None  # decides for whom an account counts that several of them linked
    span: Span = field(default_factory=Span)
    artist: int | None = None  # a key


async def within(conn: Connection, scope: Scope, *, by_song: bool = False) -> ColumnElement[bool]:
    """The scope's plays, skips included. With `by_song` they are found in order of song, and not by member and time."""
    chosen = await shared_accounts.counted(conn, scope.members, scope.guild) & await _unblocked(conn, scope.members)
    if scope.artist is None and not by_song:
        return chosen & _by_time(scope)
    # + 0 hides a column from the index by member and time.
    chosen &= in_span(scope.span, plays.c.ended_ms + 0)
    if scope.artist is None:
        return chosen if await _is_everyone(conn, scope.members) else chosen & among(plays.c.member + 0, scope.members)
    theirs = (credits.c.artist == scope.artist) & among(credits.c.member + 0, scope.members)
    return chosen & tuple_(plays.c.song, plays.c.member).in_(select(credits.c.song, credits.c.member).where(theirs))


async def for_grouping(conn: Connection, scope: Scope) -> ColumnElement[bool]:
    """`within`, for a query that groups by song. Many plays are found by song, which spares sorting them."""
    if scope.artist is not None:
        return await within(conn, scope)
    if len(scope.members) != 1 or scope.span.start:
        return await within(conn, scope, by_song=await is_large(conn, scope))
    # A member has an alias of each song that they have played.
    (member,) = scope.members
    named = select(aliases.c.song).join(origins).where(origins.c.member == member)
    return await within(conn, scope, by_song=True) & plays.c.song.in_(named) & (plays.c.member == member)


async def is_large(conn: Connection, scope: Scope) -> bool:
    """Whether the scope's members and span hold a `LARGE_SHARE` of the plays."""
    if scope.span == Span() and await _is_everyone(conn, scope.members):
        return True
    enough = int(LARGE_SHARE * (await conn.scalar(select(func.max(plays.c.id))) or 0))
    return await conn.scalar(select(plays.c.id).where(_by_time(scope)).offset(enough).limit(1)) is not None


def in_span(span: Span, ended_ms: ColumnElement[int] = plays.c.ended_ms) -> ColumnElement[bool]:
    after = ended_ms >= to_ms(span.start) if span.start else true()
    return and_(after, ended_ms < to_ms(span.end) if span.end else true())


async def _is_everyone(conn: Connection, chosen: Collection[int]) -> bool:
    """Then no play's member needs checking, which is half the work of counting it."""
    return not await conn.scalar(select(exists().where(~among(members.c.id, chosen))))


def _by_time(scope: Scope) -> ColumnElement[bool]:
    return among(plays.c.member, scope.members) & in_span(scope.span)


async def _unblocked(conn: Connection, members: Collection[int]) -> ColumnElement[bool]:
    """`not_blocked`, checked only for the songs that one of the members has blocked."""
    by_name = select(opinions.c.song).where(among(opinions.c.member, members), opinions.c.verdict == Verdict.BLOCKED)
    artists = select(blocked_artists.c.artist_key).where(among(blocked_artists.c.member, members))
    blocked = (await conn.scalars(union(by_name, select(credits.c.song).where(credits.c.artist.in_(artists))))).all()
    return ~among(plays.c.song + 0, blocked) | not_blocked() if blocked else true()
