"""The settings, database, models and clock that every domain function is given."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta

from bot.clock import Clock, wall_clock
from bot.db.database import Database
from bot.db.opening import open_database
from bot.model_cache import Models
from bot.ops.member_queue import MemberQueue
from bot.ops.recent import Recent
from bot.settings import Settings
from recommender import Answer


@dataclass(frozen=True)
class App:
    settings: Settings
    db: Database
    models: Models
    clock: Clock
    workers: asyncio.Semaphore  # held while an import, export, refit, slow question or picture has a worker process
    serving: bool = False  # as the bot or the web front, with background jobs
    transfers: MemberQueue = field(default_factory=lambda: MemberQueue("import or export", at_once=4))
    charts: MemberQueue = field(default_factory=lambda: MemberQueue("chart", places=50))
    # For repeated requests: their answers, and the song that the services clearly found for a text.
    answers: Recent[Answer] = field(default_factory=lambda: Recent(64, timedelta(minutes=10)))
    found_songs: Recent[int] = field(default_factory=lambda: Recent(64, timedelta(minutes=10)))
    # For a discovery that follows another. It is short-lived, since background fetching keeps adding to what is known.
    discoveries: Recent[Answer] = field(default_factory=lambda: Recent(16, timedelta(minutes=2)))
    # The rest of the fetching for pictures that were drawn before all their covers came.
    late_covers: deque[Callable[[], Awaitable[object]]] = field(default_factory=lambda: deque(maxlen=20))


@asynccontextmanager
async def open_app(settings: Settings, clock: Clock = wall_clock, *, serving: bool = False) -> AsyncIterator[App]:
    """A `serving` app refits in a worker process while its old model answers. Any other refits when asked."""
    async with await open_database(settings, serving=serving) as db:
        workers = asyncio.Semaphore(settings.workers)
        yield App(settings, db, Models(settings, db, clock, workers, serving=serving), clock, workers, serving)
