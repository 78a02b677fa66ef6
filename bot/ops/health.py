"""How a running bot is doing."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy.exc import SQLAlchemyError

from bot.app import App
from bot.ops.sql import counts

RECORDING = "recording"
DATABASE_PATIENCE_S = 3


@dataclass(frozen=True)
class Health:
    database_up: bool
    models_loaded: bool
    shards_down: list[int]
    recording_backlog: int
    failing_tasks: dict[str, str]  # with the kind of error
    failing_jobs: int

    @property
    def ready(self) -> bool:
        """Whether it is both recording and answering."""
        return self.database_up and self.models_loaded and not self.shards_down and RECORDING not in self.failing_tasks


async def examine(app: App, live_shards: Iterable[int], backlog: int, failing_tasks: dict[str, str]) -> Health:
    try:
        async with asyncio.timeout(DATABASE_PATIENCE_S), app.db.read() as conn:
            database_up, failing_jobs = True, sum((await counts.failing_jobs(conn)).values())
    except (SQLAlchemyError, OSError):
        database_up, failing_jobs = False, 0
    models_loaded = app.models.taste.is_loaded and app.models.names.is_loaded
    shards_down = sorted(set(app.settings.shard_ids).difference(live_shards))
    return Health(database_up, models_loaded, shards_down, backlog, dict(failing_tasks), failing_jobs)
