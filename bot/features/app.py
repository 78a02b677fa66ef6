"""What every feature works with."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.clock import Clock, wall_clock
from bot.features.turns import Turns
from bot.models import Models
from bot.settings import Settings
from bot.store.database import Database
from bot.store.migrate import open_database


@dataclass(frozen=True)
class App:
    settings: Settings
    db: Database
    models: Models
    clock: Clock
    transfers: Turns = field(default_factory=lambda: Turns("import or export"))
    charts: Turns = field(default_factory=lambda: Turns("chart", places=50))


@asynccontextmanager
async def open_app(settings: Settings, clock: Clock = wall_clock, *, serving: bool = False) -> AsyncIterator[App]:
    """A `serving` app refits in a worker process while its old model answers. Any other refits when asked."""
    async with await open_database(settings) as db:
        yield App(settings, db, Models(settings, db, clock, serving=serving), clock)
