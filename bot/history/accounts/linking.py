"""Linking a Last.fm or ListenBrainz account, and undoing that. `sync` does the reading."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from urllib.parse import unquote

from bot.app import App
from bot.clock import from_ms
from bot.db.database import Connection
from bot.errors import UserError
from bot.history.accounts.sync import HISTORIES, JOB, job_key, reader
from bot.history.sources import Source
from bot.history.sql import links, origins, players
from bot.history.sql.links import Link
from bot.integrations import sql as integrations_sql
from bot.integrations.clients import ServiceUnavailable, connect
from bot.integrations.music import Cursor
from bot.members import consent
from bot.members.context import RequestContext
from bot.members.sql import choices, members
from bot.ops.sql import jobs

CHECK_S = 2
PROFILE = re.compile(r"(?:last\.fm|lastfm\.[a-z.]+|listenbrainz\.org)/(?:[a-z]{2}/)?user/([^/?#]+)", re.IGNORECASE)
LONGEST_NAME = 64
NAMES = {source: endpoint.service.name for source, endpoint in HISTORIES.items()} | {Source.PLAYER: "Player"}


@dataclass(frozen=True)
class LinkStatus:
    service: str
    account: str
    plays: int
    read_to: datetime | None  # None until the whole history has been read once
    paused: bool
    problem: str | None
    retry_at: datetime | None  # when the service may be asked again, if the problem is its own


def service_name(source: str) -> str:
    return NAMES[source]


def account_in(typed: str) -> str:
    """The user name, typed alone or pasted in a profile's address."""
    pasted = PROFILE.search(typed)
    name = unquote(pasted[1]) if pasted else typed.strip().removeprefix("@")
    if not name.strip(". ") or len(name) > LONGEST_NAME or not name.isprintable() or "://" in name:
        raise UserError("That is not a user name. Give the name alone, or the address of your profile.")
    return name


async def link(app: App, ctx: RequestContext, source: Source, typed: str) -> LinkStatus:
    """Link the account, or have a linked one read again now. A service that is slow or down is no obstacle."""
    account, now = account_in(typed), app.clock()
    async with connect(app, urgent=True) as clients:
        history, second = reader(clients, source), int(now.timestamp())
        with suppress(TimeoutError, ServiceUnavailable):
            async with asyncio.timeout(CHECK_S):
                await history(account, second - 1, Cursor(second))

    async with app.db.write() as conn:
        if ctx.member.started_at is None:
            await members.ensure(conn, ctx.id)
        elif await members.get(conn, ctx.id) is None:
            raise UserError("Your data has just been erased, so nothing was linked.")
        linked = await links.get(conn, ctx.id, source)
        if linked and linked.account.casefold() != account.casefold():
            raise UserError(
                f"{service_name(source)} is already linked, as {linked.account}. Unlink that account first."
            )
        linked = linked or Link(ctx.id, source, await _origin(conn, ctx.id, source, account, now), account)
        linked = replace(linked, account=account, fault=None)
        await links.save(conn, linked)
        await jobs.schedule(conn, JOB, job_key(linked), now, ctx.id)
        await choices.note(conn, [ctx.id], f"{JOB} {job_key(linked)}", now)
        return await _status(conn, linked, now)


async def statuses(app: App, member: int) -> list[LinkStatus]:
    async with app.db.read() as conn:
        return [await _status(conn, linked, app.clock()) for linked in await links.of(conn, member)]


async def unlink(app: App, member: int, source: Source | None, *, remove: bool) -> tuple[Source, int]:
    """Stop reading an account, or revoke all player tokens. Returns the service, and how many plays it had reported.

    `remove` takes away the plays that only links to that service brought, even links that were undone earlier.
    """
    async with app.db.write() as conn:
        linked = {one.source: one for one in await links.of(conn, member)}
        former = await _link_origins(conn, member)
        tokens = await players.tokens_of(conn, member)
        active = {*linked, *([Source.PLAYER] if tokens else [])}
        source = _chosen(source, active | {origin.source for origin in former if remove})
        if source == Source.PLAYER:
            await players.revoke(conn, tokens)
            await players.clear_announced(conn, member)
        elif source in linked:
            await links.remove(conn, linked[source])
            await jobs.cancel(conn, JOB, job_key(linked[source]))
            await choices.note(conn, [member], f"{JOB} {job_key(linked[source])}", app.clock())
        brought = [origin.id for origin in former if origin.source == source]
        plays = sum([await origins.size(conn, origin) for origin in brought])
    if remove:
        for origin in brought:
            await origins.undo_in_batches(app.db, origin)
        await consent.scrub_now(app)
    return source, plays


def _chosen(source: Source | None, possible: set[str]) -> Source:
    if source is None and len(possible) > 1:
        raise UserError("Say which service to unlink: Last.fm, ListenBrainz or Player.")
    if not possible or (source and source not in possible):
        raise UserError(f"No {service_name(source) + ' ' if source else ''}account is linked.")
    return source or Source(possible.pop())


async def _link_origins(conn: Connection, member: int) -> list[origins.Origin]:
    """Files from the same services have a digest."""
    return [one for one in await origins.of(conn, member) if one.source in NAMES and one.digest is None]


async def _origin(conn: Connection, member: int, source: Source, account: str, now: datetime) -> int:
    for origin in await _link_origins(conn, member):
        if origin.finished and (origin.source, origin.name.casefold()) == (source, account.casefold()):
            return origin.id
    return await origins.create(conn, member, source, account, now)


async def _status(conn: Connection, linked: Link, now: datetime) -> LinkStatus:
    member, endpoint = await members.get(conn, linked.member), HISTORIES[linked.source]
    states = [await integrations_sql.get(conn, name) for name in (endpoint.service.name, endpoint.name)]
    held = None if linked.fault else next((state for state in states if state.blocked(now)), None)
    return LinkStatus(
        endpoint.service.name,
        linked.account,
        await origins.size(conn, linked.origin),
        read_to=None if linked.read_to is None else from_ms(linked.read_to * 1000),
        paused=bool(member and member.paused),
        problem=f"{endpoint.service.name} is not available: {held.fault}." if held else linked.fault,
        retry_at=held.blocked_until if held else None,
    )
