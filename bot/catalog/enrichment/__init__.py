"""Background fetching for every member: facts about their songs, and what their discoveries need."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from socket import gethostname

from bot.app import App
from bot.catalog.enrichment.describing import describe
from bot.catalog.enrichment.describing import find_spotify_ids as find_spotify_ids
from bot.catalog.enrichment.schedule import FetchSchedule
from bot.catalog.enrichment.stages import STAGES
from bot.catalog.enrichment.sweeping import sweep
from bot.catalog.enrichment.sweeping import sweep_soon as sweep_soon
from bot.catalog.sql import lookups
from bot.catalog.world.fetcher import Erased, Fetcher, fetching
from bot.errors import UserError
from bot.integrations.clients import ServiceUnavailable, wait_out

LOOK_EVERY_S = 30
NEW_PLAYS_AT_ONCE = 500


@dataclass
class EnrichmentProgress:
    """Look-ups by the name of the endpoint that was asked."""

    asked: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)
    refusals: list[ServiceUnavailable] = field(default_factory=list)  # the latest for each endpoint that holds up work


class Enrichment:
    """Runs the stages as they fall due. A stage that runs again finds its answers in the cache."""

    def __init__(self, app: App) -> None:
        self.progress = EnrichmentProgress()
        self._app, self._schedule = app, FetchSchedule(app)
        self._last_play: int | None = None

    async def keep_up(self) -> None:
        """The running bot's part: work until nothing more can be done for now. A restart repeats no finished work."""
        await sweep(self._app)
        if not self._app.settings.offline:
            async with self._app.db.claim(f"enrichment on {gethostname()}") as mine:  # each host has its own cache
                if mine and self._last_play is None:
                    await self._schedule.restore(self._app.clock())
                while mine:
                    await self._describe_new_plays()
                    if not await self.step():
                        return

    async def step(self) -> bool:
        """Run the most useful stage that is due. Returns whether there was one."""
        await sweep(self._app)
        now = self._app.clock()
        if due := await self._schedule.next_due(now):
            stage, member = due
            async with self._fetching() as fetcher:
                await STAGES[stage](fetcher, member)
                self._schedule.ran(stage, member, now, list(fetcher.refusals.values()))
        else:
            await self._schedule.save(now)
        self.progress.refusals = self._schedule.refusals
        return bool(due)

    async def _describe_new_plays(self) -> None:
        async with self._app.db.read() as conn:
            last = await lookups.last_play(conn)
            played = await lookups.played_after(
                conn, last if self._last_play is None else self._last_play, NEW_PLAYS_AT_ONCE
            )
        self._last_play = last
        if played:
            async with self._fetching() as fetcher:
                await describe(fetcher, played, thorough=False)

    @asynccontextmanager
    async def _fetching(self) -> AsyncIterator[Fetcher]:
        """An erasure ends the block early, since the names in hand may be the erased ones."""
        async with fetching(self._app, seconds=None) as fetcher:
            try:
                yield fetcher
            except* Erased:
                pass
            finally:
                self.progress.asked += fetcher.asked
                self.progress.found += fetcher.found


async def enrich(
    app: App, minutes: float | None = None, on_step: Callable[[EnrichmentProgress], None] | None = None
) -> EnrichmentProgress:
    """Work until nothing is left, only failing services are, or the time is up."""
    if app.settings.offline:
        raise UserError("AUXCORD_OFFLINE is set, so no service is asked about songs. Unset it to enrich the catalog.")
    work, reported = Enrichment(app), 0
    with suppress(TimeoutError):
        async with asyncio.timeout(minutes and minutes * 60):
            while await work.step() or await wait_out(app, work.progress.refusals):
                if on_step and reported < (reported := work.progress.asked.total()):
                    on_step(work.progress)
    return work.progress
