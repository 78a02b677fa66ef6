"""Keeping to the services' rate limits, and backing off from an endpoint that fails."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from bot.app import App
from bot.clock import wall_clock
from bot.db.database import Connection
from bot.integrations import sql
from bot.integrations.http import Endpoint, RateLimited, Service, ServiceError
from bot.integrations.sql import ServiceState
from bot.ops import backoff

Guard = Callable[[Connection], Awaitable[None]]  # runs just before each call, and raises to prevent it

RATE_LIMITED = "its rate limit was reached"
CALLS_AT_ONCE = 24  # to one service
NOTE_SUCCESS_EVERY = timedelta(minutes=1)
BACKGROUND = "background work"  # names the stored time until which it waits
CLEAR_WAY = timedelta(seconds=3)  # from a request's first call, about as long as it goes on starting others
LONGEST_WAIT = timedelta(seconds=10)  # after which a background call books a turn among the requests'


class ServiceUnavailable(Exception):
    """A service cannot be asked before `until`. `failures` is how many calls in a row failed, if this one just did."""

    def __init__(self, endpoint: Endpoint, fault: str | None, until: datetime, failures: int = 0) -> None:
        self.endpoint, self.fault, self.until, self.failures = endpoint, fault or RATE_LIMITED, until, failures
        self.limited = self.fault == RATE_LIMITED
        super().__init__(f"{endpoint.name}: {self.fault}")


class StoredGate:
    """A rate limit holds up a whole service, and a fault only the endpoint that had it. The database keeps both.

    An `urgent` caller books the next free turn and may use the service's burst. Any other takes a turn only when
    none is booked and no request has just begun, so background work gives way, in this process and in others.
    It gives way for only so long, or a run of requests would stop it.
    """

    def __init__(self, app: App, pace: float, *, urgent: bool, guard: Guard | None, ignore_faults: bool) -> None:
        self._db, self._clock, self._pace, self._urgent, self._guard = app.db, app.clock, pace, urgent, guard
        self._ignore_faults, self._begun = ignore_faults, False
        self._queues: defaultdict[Service, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._places: defaultdict[Service, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(CALLS_AT_ONCE))

    @asynccontextmanager
    async def turn(self, endpoint: Endpoint) -> AsyncIterator[None]:
        async with self._places[endpoint.service]:
            async with self._queues[endpoint.service]:  # one booking at a time, so that requests take turns
                state = await self._check(endpoint)
                if self._pace and await self._wait_for_turn(endpoint.service):
                    state = await self._check(endpoint)
            try:
                yield
            except RateLimited as limit:
                await self.hold(endpoint.service, limit.wait_s)
                raise ServiceUnavailable(endpoint, None, self._clock() + timedelta(seconds=limit.wait_s)) from None
            except ServiceError as fault:
                raise await self._back_off(endpoint, str(fault)) from None
        if state.failures or not state.answered_at or self._clock() - state.answered_at > NOTE_SUCCESS_EVERY:
            async with self._db.write() as conn:
                await sql.answered(conn, endpoint.name, self._clock())

    async def hold(self, service: Service, wait_s: float) -> None:
        async with self._db.write() as conn:
            await sql.block(conn, service.name, self._clock() + timedelta(seconds=wait_s), RATE_LIMITED)

    async def _check(self, endpoint: Endpoint) -> ServiceState:
        """The endpoint's state, if it may be called now."""
        async with self._db.read() as conn:
            if self._guard:
                await self._guard(conn)
            states = await sql.get_each(conn, [endpoint.service.name, endpoint.name])
        for state in states[:1] if self._ignore_faults else states:
            if until := state.blocked(self._clock()):
                raise ServiceUnavailable(endpoint, state.fault, until)
        return states[-1]

    async def _wait_for_turn(self, service: Service) -> bool:
        """Returns whether there was any waiting."""
        gap, waited = timedelta(seconds=service.gap_s * self._pace), False
        gives_way_until = wall_clock() + LONGEST_WAIT * self._pace
        while True:
            async with self._db.write() as conn:
                now = wall_clock()
                turn = await sql.next_turn(conn, service.name, now)
                if gives_way := not self._urgent and now < gives_way_until:
                    turn = min(max(turn, await sql.next_turn(conn, BACKGROUND, now)), gives_way_until)
                elif self._urgent and not self._begun:
                    await sql.set_next_turn(conn, BACKGROUND, now + CLEAR_WAY * self._pace)
                    self._begun = True
                if booked := not gives_way or turn == now:
                    await sql.set_next_turn(conn, service.name, turn + gap)
            early = gap * service.burst if self._urgent else timedelta()
            if (wait_s := (turn - early - wall_clock()).total_seconds()) > 0:
                await asyncio.sleep(wait_s)
                waited = True
            if booked:
                return waited

    async def _back_off(self, endpoint: Endpoint, fault: str) -> ServiceUnavailable:
        """Calls that were under way together count as one failure."""
        async with self._db.write() as conn:
            state = await sql.get(conn, endpoint.name)
            if until := state.blocked(self._clock()):
                return ServiceUnavailable(endpoint, fault, until)
            until = self._clock() + backoff.after_failures(state.failures)
            await sql.block(conn, endpoint.name, until, fault)
        return ServiceUnavailable(endpoint, fault, until, state.failures + 1)
