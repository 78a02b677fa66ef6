"""A bounded queue for slow work, with one place for each member."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.errors import UserError


class MemberQueue:
    """Each member holds at most one place in the queue, so nobody can starve the rest."""

    def __init__(self, what: str, at_once: int = 1, places: int = 20) -> None:
        self._what = what
        self._places = places
        self._running = asyncio.Semaphore(at_once)
        self._queued: set[int] = set()

    @asynccontextmanager
    async def take(self, member: int) -> AsyncIterator[None]:
        if member in self._queued:
            raise UserError(f"Your last {self._what} is still under way. Try again when it has finished.")
        if len(self._queued) >= self._places:
            raise UserError(f"Too many people are waiting for their {self._what}. Try again in a few minutes.")
        self._queued.add(member)
        try:
            async with self._running:
                yield
        finally:
            self._queued.discard(member)
