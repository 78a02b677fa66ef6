"""Reading linked accounts. Each page is stored together with the place to go on from, so a restart loses nothing."""

import itertools
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime, timedelta

import polars as pl

from bot.app import App
from bot.catalog.sql import songs
from bot.clock import DAY_S
from bot.db.database import Connection
from bot.errors import UserError
from bot.history.ingest import ingest
from bot.history.sources import Source
from bot.history.sql import links, origins
from bot.history.sql.links import Link
from bot.integrations import lastfm, listenbrainz
from bot.integrations.clients import Clients, ServiceUnavailable, connect, wait_out
from bot.integrations.http import Endpoint
from bot.integrations.music import Cursor, Scrobble, ScrobblePage, UnreadableAccount
from bot.members.sql import members
from bot.ops.sql.jobs import Job

History = Callable[[str, int, Cursor], Awaitable[ScrobblePage]]

JOB = "link"
HISTORIES: dict[str, Endpoint] = {Source.LASTFM: lastfm.HISTORY, Source.LISTENBRAINZ: listenbrainz.HISTORY}

POLL = timedelta(minutes=5)
UNREADABLE_RETRY = timedelta(hours=1)
PAGES_A_TURN = 5  # then other members' links get theirs
PAGES_A_REPORT = 20
FIRST_SCROBBLE = 1_009_843_200  # 2002. Last.fm dates the scrobbles whose time it has lost in 1970.
LATE_S, VERY_LATE_S = 3 * 3600, 14 * DAY_S  # a phone that was offline scrobbles up to two weeks late
NO_KEY = (
    "Last.fm needs a key, which whoever runs this Auxcord has not set (AUXCORD_LASTFM_API_KEY). "
    "ListenBrainz needs none, and can import a Last.fm history."
)


def job_key(link: Link) -> str:
    return f"{link.source} {link.member}"


def reader(clients: Clients, source: str) -> History:
    if source == Source.LISTENBRAINZ:
        return clients.listenbrainz.history
    if not clients.lastfm.has_key:
        raise UnreadableAccount(NO_KEY)
    return clients.lastfm.history


async def read_some(app: App, tell: Callable[[Link], Awaitable[None]], job: Job) -> datetime | None:
    """Read a few pages of one link. `tell` is called once when its account stops being readable."""
    assert job.member is not None
    source = job.key.split()[0]
    async with app.db.read() as conn:
        link = await links.get(conn, job.member, source)
    if link is None:
        return None
    try:
        async with connect(app) as clients:
            for _ in range(PAGES_A_TURN):
                if not await _read_page(app, clients, job.member, source):
                    return app.clock() + POLL
    except ServiceUnavailable as refusal:
        # If it is this one account that the service fails on, the other links must get their turn first.
        return refusal.until + (POLL if refusal.failures > 1 else timedelta())
    except UnreadableAccount as problem:
        async with app.db.write() as conn:
            current = await links.get(conn, job.member, source)
            broken = replace(current, fault=str(problem)) if current and current.origin == link.origin else None
            if broken:
                await links.save(conn, broken)
        if broken and not link.fault:
            await tell(broken)
        return app.clock() + UNREADABLE_RETRY
    return app.clock()


async def read_now(app: App, member: int, source: str | None, say: Callable[[str], None]) -> bool:
    """Bring one link or all up to date, for someone who runs no bot. Returns whether there were any."""
    async with app.db.read() as conn:
        chosen = [link for link in await links.of(conn, member) if source in (None, link.source)]
    problems = []
    for link in chosen:
        try:
            await _read_to_end(app, link, say)
        except ServiceUnavailable as refusal:
            problems.append(f"{refusal}. The link is kept: `auxcord link` carries on from where it stopped.")
        except UnreadableAccount as problem:
            problems.append(str(problem))
    if problems:
        raise UserError(" ".join(problems))
    return bool(chosen)


async def _read_to_end(app: App, link: Link, say: Callable[[str], None]) -> None:
    async with connect(app) as clients:
        for page in itertools.count(1):
            try:
                if not await _read_page(app, clients, link.member, link.source):
                    return
            except ServiceUnavailable as refusal:
                if not await wait_out(app, [refusal]):
                    raise
            if page % PAGES_A_REPORT == 0:
                async with app.db.read() as conn:
                    say(f"{await origins.size(conn, link.origin):,} plays read so far.")


async def _read_page(app: App, clients: Clients, member: int, source: str) -> bool:
    """Returns whether there is more to read now."""
    async with app.db.read() as conn:
        link = await _recorded_link(conn, member, source)
    if link is None:
        return False
    start = link.pass_start or int(app.clock().timestamp())
    place = Cursor(link.before or start + 1, link.page)
    page = await reader(clients, source)(link.account, _looks_back_to(link, start), place)

    async with app.db.write() as conn:
        if await _recorded_link(conn, member, source) != link:
            return False  # unlinked, paused, erased or read by another process while the service answered
        await _store(conn, link, [listen for listen in page.listens if FIRST_SCROBBLE <= listen.at <= start])
        if page.next:
            link = replace(link, pass_start=start, before=page.next.before, page=page.next.page)
        else:
            link = replace(link, read_to=start, pass_start=None, before=None, page=1)
        await links.save(conn, replace(link, fault=None))
    return page.next is not None


async def _recorded_link(conn: Connection, member: int, source: str) -> Link | None:
    return await links.get(conn, member, source) if await members.is_recorded(conn, member) else None


def _looks_back_to(link: Link, start: int) -> int:
    if link.read_to is None:
        return FIRST_SCROBBLE
    first_today = start // DAY_S != link.read_to // DAY_S
    return min(link.read_to, start) - (VERY_LATE_S if first_today else LATE_S)


async def _store(conn: Connection, link: Link, listens: list[Scrobble]) -> None:
    listens = sorted((listen for listen in listens if listen.track.named), key=lambda listen: listen.at)
    if listens:
        described = pl.DataFrame([tuple(listen.track) for listen in listens], songs.DESCRIPTION, orient="row")
        times = pl.Series([listen.at * 1000 for listen in listens])
        await ingest(conn, described.with_columns(origin=link.origin, ended_ms=times))
