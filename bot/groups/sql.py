"""Group mixes that were posted, and the votes to take songs out of them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import delete, func, literal, select, update

from bot.db.database import Connection
from bot.db.statements import among, insert
from bot.db.tables.members import members
from bot.db.tables.servers import mix_listeners, mix_votes, mixes
from bot.playlists.sql.shown_lists import KEPT_FOR


@dataclass(frozen=True)
class StoredMix:
    guild: int
    listeners: frozenset[int] | None  # None is whoever is visible on the server
    fresh: bool
    size: int
    songs: list[int]
    voted_out: list[int]
    reshuffled: list[int] = field(default_factory=list)  # the songs that Reshuffle has replaced


async def expire(conn: Connection, now: datetime) -> None:
    await conn.execute(delete(mixes).where(mixes.c.made_at < now - KEPT_FOR))


async def add(conn: Connection, mix: StoredMix, now: datetime) -> int:
    await expire(conn, now)
    statement = insert(conn, mixes).values(
        guild=mix.guild,
        for_everyone=mix.listeners is None,
        fresh=mix.fresh,
        size=mix.size,
        songs=mix.songs,
        voted_out=mix.voted_out,
        made_at=now,
    )
    number: int = (await conn.execute(statement.returning(mixes.c.id))).scalar_one()
    unerased = select(literal(number), members.c.id).where(among(members.c.id, mix.listeners or ()))
    await conn.execute(insert(conn, mix_listeners).from_select(["mix", "member"], unerased))
    return number


async def get(conn: Connection, number: int, now: datetime) -> StoredMix | None:
    row = (await conn.execute(select(mixes).where(mixes.c.id == number, mixes.c.made_at >= now - KEPT_FOR))).first()
    if row is None:
        return None
    listeners = frozenset(await conn.scalars(select(mix_listeners.c.member).where(mix_listeners.c.mix == number)))
    whom = None if row.for_everyone else listeners
    return StoredMix(row.guild, whom, row.fresh, row.size, row.songs, row.voted_out, row.reshuffled or [])


async def revise(conn: Connection, number: int, mix: StoredMix) -> None:
    values = {"size": mix.size, "songs": mix.songs, "voted_out": mix.voted_out, "reshuffled": mix.reshuffled}
    await conn.execute(update(mixes).where(mixes.c.id == number).values(values))


async def vote(conn: Connection, number: int, member: int, against: Collection[int]) -> None:
    if against:
        rows = [{"mix": number, "song": song, "member": member} for song in against]
        await conn.execute(insert(conn, mix_votes).on_conflict_do_nothing(), rows)


async def votes(conn: Connection, number: int, voters: Iterable[int]) -> dict[int, int]:
    """How many of these members have voted against each song."""
    theirs = (mix_votes.c.mix == number) & among(mix_votes.c.member + 0, voters)
    rows = await conn.execute(select(mix_votes.c.song, func.count()).where(theirs).group_by(mix_votes.c.song))
    return dict(rows.all())
