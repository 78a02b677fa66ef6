"""Answering questions about music from the cache, and from the services for what it lacks."""

import asyncio
import hashlib
import random
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from bot.app import App
from bot.catalog.world.deadline import Deadline
from bot.catalog.world.sql import AnswerCache, Entry
from bot.db import state
from bot.db.database import Connection
from bot.integrations import lastfm
from bot.integrations import sql as service_states
from bot.integrations.clients import Clients, ServiceUnavailable, connect
from bot.integrations.http import Endpoint
from bot.integrations.settings import ServiceSettings

Subject = TypeVar("Subject", bound=Hashable)
Value = TypeVar("Value")

FORMAT = 2  # raise it when an answer's shape or the song keys change: older entries are then never read
REQUEST_S = 4.2
DISCOVER_S = 12.5
RENEW_WITH_LEFT = 0.25  # of its lifetime: background work fetches an answer again before it expires
CALLS_A_WRITE = 25


@dataclass(frozen=True)
class CachedCall(Generic[Subject, Value]):
    """One kind of question to a service. `ask` takes up to `batch` subjects.

    A subject that it leaves out has no answer yet. Background work asks about it again at once.
    """

    name: str
    endpoint: Endpoint
    ask: Callable[[Clients, Sequence[Subject]], Awaitable[Mapping[Subject, Value]]]
    shape: Any  # the type of an answer
    nothing: Value  # the answer for a subject that the service does not know
    days: int
    batch: int = 1
    keeps_misses: bool = True

    def key(self, subject: Subject) -> int:
        digest = hashlib.blake2b(repr((FORMAT, self.name, subject)).encode(), digest_size=8).digest()
        return int.from_bytes(digest, signed=True)


class Erased(Exception):
    """Something was erased or undone during background work, so what it was about to send may have to be forgotten."""


class Fetcher:
    """One request's or one background task's use of the cache and the services. A service's fault never raises."""

    def __init__(self, app: App, seconds: float | None, erasures: int, resources: AsyncExitStack) -> None:
        self.app, self.background, self.read_only = app, seconds is None, seconds == 0
        self.refusals: dict[Endpoint, ServiceUnavailable] = {}
        self.asked: Counter[str] = Counter()  # subjects, by the endpoint's name
        self.found: Counter[str] = Counter()
        self.answers: dict[int, Any] = {}  # all that were used so far, by their key in the cache
        self._settings = ServiceSettings.load()
        self.cache = AnswerCache(app.settings.data_dir, self._settings.world_cache_mb * 1_000_000, erasures)
        self.deadline, self.erasures, self._resources = Deadline(seconds), erasures, resources
        self._clients: Clients | None = None
        self._connecting = asyncio.Lock()

    @property
    def down(self) -> set[str]:
        """The services that failed, or asked for a pause."""
        return {endpoint.service.name for endpoint in self.refusals}

    @property
    def slow(self) -> set[str]:
        """The services that were given up on."""
        return self.deadline.missed

    async def get(
        self, call: CachedCall[Subject, Value], subjects: Iterable[Subject], *, fetch: bool = True
    ) -> dict[Subject, Value]:
        """The answers that can be had. Those not cached are fetched in the order given, if `fetch`."""
        keys = {subject: call.key(subject) for subject in subjects}
        fetch = fetch and self._may_call(call.endpoint)
        due = await self._read(call, {key for key in keys.values() if key not in self.answers}, fetch)
        if wanted := [subject for subject, key in keys.items() if key in due]:
            await self._fetch(call, wanted)
        return {subject: self.answers[key] for subject, key in keys.items() if key in self.answers}

    async def get_one(self, call: CachedCall[Subject, Value], subject: Subject) -> Value:
        return (await self.get(call, [subject])).get(subject, call.nothing)

    def _may_call(self, endpoint: Endpoint) -> bool:
        keyless = endpoint.service == lastfm.SERVICE and not self._settings.lastfm_api_key
        return not (self.app.settings.offline or keyless or self.read_only)

    async def _read(self, call: CachedCall[Any, Any], keys: set[int], fetch: bool) -> set[int]:
        """Load the cached answers. Returns the keys that are to be fetched."""
        if not keys:
            return keys
        today = self.app.clock().toordinal()
        entries = await self.cache.read(keys, today)
        self.answers |= await asyncio.to_thread(_decoded, entries, call.shape)
        renew_by = today + (call.days * RENEW_WITH_LEFT if self.background else 0)
        fresh = {key for key, entry in entries.items() if entry.expires > renew_by or not self.answers[key]}
        return keys - fresh if fetch else set()

    async def _fetch(self, call: CachedCall[Subject, Value], subjects: list[Subject]) -> None:
        clients, service, unsaved = await self._connect(), call.endpoint.service.name, dict[int, Entry]()
        if not self.deadline.allows(service):
            return
        if self.background:
            async with self.app.db.read() as conn:
                failures = (await service_states.get(conn, call.endpoint.name)).failures
            if failures:  # the service may fail on the first subject alone, which must not hold up the others
                random.Random(failures).shuffle(subjects)
        batches = [subjects[start : start + call.batch] for start in range(0, len(subjects), call.batch)]

        async def fetch(batch: list[Subject]) -> None:
            unsaved.update(await self._ask(clients, call, batch))
            if len(unsaved) >= CALLS_A_WRITE * call.batch:
                await self._save(unsaved)

        try:
            async with self.deadline.waiting_for(service), asyncio.TaskGroup() as tasks:
                for batch in batches:
                    tasks.create_task(fetch(batch))
        finally:
            await self._save(unsaved)

    async def _ask(self, clients: Clients, call: CachedCall[Subject, Value], batch: list[Subject]) -> dict[int, Entry]:
        """Note the answers to one batch. Returns the entries to be cached."""
        today, entries = self.app.clock().toordinal(), dict[int, Entry]()
        try:
            while batch:
                answers = await call.ask(clients, batch)
                self.deadline.answered(call.endpoint.service.name)
                batch = [subject for subject in batch if subject not in answers] if self.background else []
                for subject, answer in answers.items():
                    self.answers[key := call.key(subject)] = answer
                    self.asked[call.endpoint.name] += 1
                    self.found[call.endpoint.name] += answer != call.nothing
                    if call.keeps_misses or answer != call.nothing:
                        entries[key] = Entry(today + call.days, msgspec.msgpack.encode(answer))
        except ServiceUnavailable as refusal:
            self.refusals.setdefault(call.endpoint, refusal)
        return entries

    async def _save(self, unsaved: dict[int, Entry]) -> None:
        """Nothing is saved after an erasure, since the sweep that follows one may be over."""
        entries = unsaved.copy()
        unsaved.clear()
        if entries:
            async with self.app.db.read() as conn:
                if await erasures_so_far(conn) != self.erasures:
                    return
            await self.cache.write(entries, self.app.clock().toordinal())

    async def _connect(self) -> Clients:
        async with self._connecting:
            if self._clients is None:
                guard = self._stop_if_erased if self.background else None
                connection = connect(self.app, urgent=not self.background, guard=guard)
                self._clients = await self._resources.enter_async_context(connection)
        return self._clients

    async def _stop_if_erased(self, conn: Connection) -> None:
        if await erasures_so_far(conn) != self.erasures:
            raise Erased


@asynccontextmanager
async def fetching(app: App, seconds: float | None = REQUEST_S) -> AsyncIterator[Fetcher]:
    """All calls end within `seconds` of the first. With 0 only the cache answers.

    None is for background work: it has no deadline, gives way to requests, and raises `Erased` in an exception group.
    """
    async with app.db.read() as conn:
        erasures = await erasures_so_far(conn)
    async with AsyncExitStack() as resources:
        yield Fetcher(app, seconds, erasures, resources)


async def erasures_so_far(conn: Connection) -> int:
    return (await state.counts(conn))[state.Counter.ERASURES]


def _decoded(entries: Mapping[int, Entry], shape: Any) -> dict[int, Any]:
    decoder = msgspec.msgpack.Decoder(shape)
    return {key: decoder.decode(entry.answer) for key, entry in entries.items()}
