"""Removing from the cache whatever is there only because of something that was erased or undone.

The cache does not record who needed an answer. So a sweep keeps what the remaining members' listening leads to, and
drops all the rest, the answers to requests included.
"""

import asyncio
from contextlib import suppress

from bot.app import App
from bot.catalog.enrichment.stages import STAGES
from bot.catalog.sql import lookups
from bot.catalog.world import fetching

QUICK_S = 5


async def sweep_soon(app: App) -> None:
    """Sweep now. A running bot leaves a sweep of over a few seconds to its background work."""
    with suppress(TimeoutError):
        async with asyncio.timeout(QUICK_S if app.serving else None):
            await sweep(app)


async def sweep(app: App) -> None:
    """Does nothing unless there has been an erasure or an undo since the last sweep. Calls no service."""
    async with fetching(app, seconds=0) as fetcher:
        cache = fetcher.cache
    if await cache.is_swept():
        return
    async with app.db.read() as conn:
        members = await lookups.member_states(conn)
    needed: set[int] = set()
    for member in members:
        async with fetching(app, seconds=0) as fetcher:
            for stage in STAGES:
                await stage(fetcher, member)
        needed.update(fetcher.answers)
    await cache.keep_only(needed)
