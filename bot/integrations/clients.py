"""The way out to the music services. It keeps to their limits, and leaves a failing one alone for a while."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.app import App
from bot.clock import wall_clock
from bot.integrations import sql
from bot.integrations.deezer import Deezer
from bot.integrations.http import Endpoint, Http, RateLimited, Service, ServiceError
from bot.integrations.lastfm import LastFm
from bot.integrations.listenbrainz import ListenBrainz
from bot.integrations.reccobeats import ReccoBeats
from bot.integrations.settings import ServiceSettings
from bot.ops import backoff

PATIENCE = timedelta(minutes=2)
RATE_LIMITED = "its rate limit was reached"


class ServiceUnavailable(Exception):
    """A service cannot be asked before `until`. `failures` is how many calls in a row failed, if this one just did."""

    def __init__(self, endpoint: Endpoint, fault: str | None, until: datetime, failures: int = 0) -> None:
        super().__init__(f"{endpoint.name}: {fault or RATE_LIMITED}")
        self.until, self.failures, self.limited = until, failures, fault in (None, RATE_LIMITED)


@dataclass(frozen=True)
class Clients:
    lastfm: LastFm
    listenbrainz: ListenBrainz
    reccobeats: ReccoBeats
    deezer: Deezer


@asynccontextmanager
async def connect(app: App) -> AsyncIterator[Clients]:
    import aiohttp  # slow to import, and most commands call no service

    settings = ServiceSettings.load()
    async with aiohttp.ClientSession(
        headers={"User-Agent": f"Auxcord ({settings.service_contact or 'a self-hosted Discord bot'})"},
        timeout=aiohttp.ClientTimeout(total=settings.service_timeout_s),
        cookie_jar=aiohttp.DummyCookieJar(),
    ) as session:
        http = Http(session, StoredGate(app, settings.service_pace))
        yield Clients(
            LastFm(http, settings), ListenBrainz(http, settings), ReccoBeats(http, settings), Deezer(http, settings)
        )


class StoredGate:
    """A rate limit holds up a whole service, and a fault only the endpoint that had it."""

    def __init__(self, app: App, pace: float) -> None:
        self._db, self._clock, self._pace = app.db, app.clock, pace

    @asynccontextmanager
    async def turn(self, endpoint: Endpoint) -> AsyncIterator[None]:
        await self._check(endpoint)
        if await self._wait_for_turn(endpoint.service):
            await self._check(endpoint)  # another process may have met the limit meanwhile
        try:
            yield
        except RateLimited as limit:
            await self.hold(endpoint.service, limit.wait_s)
            raise ServiceUnavailable(endpoint, None, self._clock() + timedelta(seconds=limit.wait_s)) from None
        except ServiceError as fault:
            async with self._db.write() as conn:
                failures = (await sql.get(conn, endpoint.name)).failures
                until = self._clock() + backoff.after_failures(failures)
                await sql.block(conn, endpoint.name, until, str(fault))
            raise ServiceUnavailable(endpoint, str(fault), until, failures + 1) from None
        async with self._db.write() as conn:
            await sql.answered(conn, endpoint.name, self._clock())

    async def hold(self, service: Service, wait_s: float) -> None:
        async with self._db.write() as conn:
            await sql.block(conn, service.name, self._clock() + timedelta(seconds=wait_s), RATE_LIMITED)

    async def _check(self, endpoint: Endpoint) -> None:
        async with self._db.read() as conn:
            for name in (endpoint.service.name, endpoint.name):
                state = await sql.get(conn, name)
                if until := state.blocked(self._clock()):
                    raise ServiceUnavailable(endpoint, state.fault, until)

    async def _wait_for_turn(self, service: Service) -> bool:
        """Returns whether there was any waiting."""
        async with self._db.write() as conn:
            gap = timedelta(seconds=service.gap_s * self._pace)
            turn = await sql.take_turn(conn, service.name, wall_clock(), gap)
        wait_s = (turn - wall_clock()).total_seconds()
        await asyncio.sleep(wait_s)
        return wait_s > 0


async def wait_out(app: App, refusals: Iterable[ServiceUnavailable]) -> bool:
    """Sleep until the first of these rate limits ends, if that is soon. Returns whether it did."""
    waits = [refusal.until - app.clock() for refusal in refusals if refusal.limited]
    if not waits or min(waits) > PATIENCE:
        return False
    await asyncio.sleep(min(waits).total_seconds())
    return True
