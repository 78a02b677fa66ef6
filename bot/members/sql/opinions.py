"""What members have said of songs and artists, and the songs that are resting."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, and_, delete, select

from bot.catalog.names import artist_key
from bot.db.database import Connection
from bot.db.statements import among, insert, upsert
from bot.db.tables.members import blocked_artists, opinions, rests
from bot.db.tables.music import credits, plays

MOST_BLOCKED_ARTISTS = 1_000
SUGGESTION_REST = timedelta(hours=3)


class Verdict(StrEnum):
    LIKED = "liked"
    DISLIKED = "disliked"
    BLOCKED = "blocked"


KEPT_OUT = (Verdict.BLOCKED, Verdict.DISLIKED)


@dataclass(frozen=True)
class Opinions:
    liked: frozenset[int]
    disliked: frozenset[int]
    blocked_songs: frozenset[int]
    blocked_artists: frozenset[str]

    def songs(self, *verdicts: Verdict) -> frozenset[int]:
        given = {Verdict.LIKED: self.liked, Verdict.DISLIKED: self.disliked, Verdict.BLOCKED: self.blocked_songs}
        return frozenset().union(*(given[verdict] for verdict in verdicts))


async def of(conn: Connection, members: Iterable[int]) -> Opinions:
    """Everything that any of these members has said."""
    theirs = list(members)
    rows = (await conn.execute(select(opinions).where(among(opinions.c.member, theirs)))).all()
    liked, disliked, blocked = (frozenset(row.song for row in rows if row.verdict == verdict) for verdict in Verdict)
    artists = await conn.scalars(select(blocked_artists.c.artist).where(among(blocked_artists.c.member, theirs)))
    return Opinions(liked, disliked, blocked, frozenset(artists))


async def set_verdict(
    conn: Connection, member: int, judged: Iterable[int], verdict: Verdict, at: datetime | None = None
) -> None:
    await set_verdicts(conn, member, dict.fromkeys(judged, (verdict, at)))


async def set_verdicts(conn: Connection, member: int, verdicts: Mapping[int, tuple[Verdict, datetime | None]]) -> None:
    """Store each song's verdict with its own time."""
    rows = [{"member": member, "song": song, "verdict": said, "chosen_at": at} for song, (said, at) in verdicts.items()]
    await upsert(conn, opinions, rows)


async def withdraw(conn: Connection, member: int, judged: Iterable[int]) -> None:
    await conn.execute(delete(opinions).where(opinions.c.member == member, among(opinions.c.song, judged)))


async def block_artist(conn: Connection, member: int, artist: str, at: datetime | None = None) -> None:
    row = {"member": member, "artist_key": artist_key(artist), "artist": artist, "chosen_at": at}
    await upsert(conn, blocked_artists, [row])


async def unblock_artist(conn: Connection, member: int, artist: str) -> None:
    theirs = blocked_artists.c.member == member
    await conn.execute(delete(blocked_artists).where(theirs, blocked_artists.c.artist_key == artist_key(artist)))


def not_blocked() -> ColumnElement[bool]:
    """A condition on `plays`: its member has blocked neither the song nor any of its artists."""
    song_blocks = select(opinions.c.song).where(
        opinions.c.member == plays.c.member, opinions.c.song == plays.c.song, opinions.c.verdict == Verdict.BLOCKED
    )
    credited = credits.alias("credited")
    any_artist_block = select(blocked_artists.c.member).where(blocked_artists.c.member == plays.c.member)
    artist_blocks = any_artist_block.where(
        credited.c.song == plays.c.song,
        credited.c.member == plays.c.member,
        blocked_artists.c.artist_key == credited.c.artist,
    )
    # Most members block no artist, and are spared the look-up of each play's.
    return and_(~song_blocks.exists(), ~any_artist_block.exists() | ~artist_blocks.exists())


async def rest(conn: Connection, member: int, resting: Iterable[int], now: datetime, until: datetime) -> None:
    """Rest songs until the given time, or as long as they were resting already."""
    await conn.execute(delete(rests).where(rests.c.member == member, rests.c.until <= now))
    if rows := [{"member": member, "song": song, "until": until} for song in set(resting)]:
        statement = insert(conn, rests)
        longer = rests.c.until < statement.excluded.until
        later = {"until": statement.excluded.until}
        await conn.execute(
            statement.on_conflict_do_update(index_elements=["member", "song"], set_=later, where=longer), rows
        )


async def end_rest(conn: Connection, member: int, rested: Iterable[int]) -> None:
    await conn.execute(delete(rests).where(rests.c.member == member, among(rests.c.song, rested)))


async def resting(conn: Connection, members: Iterable[int], at: datetime) -> frozenset[int]:
    """The songs that will still be resting at that time, for any of these members."""
    return frozenset(await conn.scalars(select(rests.c.song).where(among(rests.c.member, members), rests.c.until > at)))


async def put_aside(conn: Connection, members: Iterable[int], now: datetime) -> frozenset[int]:
    """The songs that any of these members chose to rest, as opposed to those that were only suggested lately."""
    return await resting(conn, members, now + SUGGESTION_REST)
