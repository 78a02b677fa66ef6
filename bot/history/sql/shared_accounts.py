"""Last.fm and ListenBrainz accounts that several members of one audience have linked."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, exists, insert, or_, select, true

from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.members import memberships
from bot.db.tables.music import origins, plays, reports
from bot.db.tables.players import account_owners
from bot.history.sources import Source


@dataclass(frozen=True)
class SharedAccount:
    source: str
    name: str
    members: dict[int, int]  # by the origin of each link, which outlasts unlinking if the plays were kept
    owner: int  # the member for whom it counts


async def among_members(conn: Connection, audience: Collection[int], guild: int | None) -> list[SharedAccount]:
    """Each belongs to the member whom the server's managers chose, or else to the first who linked it.

    With no `guild`, as on the command line, the choices of the servers that make up the audience count.
    """
    outsider = exists().where(memberships.c.guild == account_owners.c.guild, ~among(memberships.c.member, audience))
    applies = ~outsider if guild is None else account_owners.c.guild == guild
    chosen = exists().where(account_owners.c.origin == origins.c.id, applies)
    query = select(origins.c.id, origins.c.member, origins.c.source, origins.c.name).where(
        among(origins.c.member, audience),
        origins.c.source.in_([Source.LASTFM, Source.LISTENBRAINZ]),
        origins.c.digest.is_(None),  # a file has one
    )
    accounts: defaultdict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for origin, member, source, name in (await conn.execute(query.order_by(chosen.desc(), origins.c.id))).all():
        accounts[source, name.casefold()][origin] = member
    return [
        SharedAccount(source, name, members, owner=next(iter(members.values())))
        for (source, name), members in sorted(accounts.items())
        if len(set(members.values())) > 1
    ]


async def counted(conn: Connection, audience: Collection[int], guild: int | None) -> ColumnElement[bool]:
    """A condition on `plays` for counts across members. It drops plays known only from another member's account."""
    shared = await among_members(conn, audience, guild) if len(audience) > 1 else []
    others = {origin: member for one in shared for origin, member in one.members.items() if member != one.owner}
    if not others:
        return true()
    also_reported = exists().where(reports.c.play == plays.c.id, ~among(reports.c.origin, others))
    return or_(~among(plays.c.member, others.values()), also_reported)


async def choose(conn: Connection, guild: int, account: SharedAccount, member: int) -> None:
    origin = min(origin for origin, linker in account.members.items() if linker == member)
    here = account_owners.c.guild == guild
    await conn.execute(delete(account_owners).where(here, among(account_owners.c.origin, account.members)))
    await conn.execute(insert(account_owners).values(guild=guild, origin=origin))
