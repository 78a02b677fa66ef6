"""How long one request waits for the services."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

SILENCE = 2 / 3  # of the time allowed


class Deadline:
    """The time starts with the first wait, and None sets no limit.

    A service that stays silent for most of the time is given up on early, so that calls to the others can follow.
    """

    def __init__(self, seconds: float | None) -> None:
        self.missed: set[str] = set()  # the services that were given up on
        self._seconds = seconds
        self._end: float | None = None
        self._waits: defaultdict[str, set[asyncio.Timeout]] = defaultdict(set)

    def allows(self, service: str) -> bool:
        """Whether a call may start. A service that gets no time because of another is not blamed for it."""
        over = self._end is not None and self._end <= time.monotonic()
        if over and not self.missed:
            self.missed.add(service)
        return not over and service not in self.missed

    @asynccontextmanager
    async def waiting_for(self, service: str) -> AsyncIterator[None]:
        """Leave the block early when the service is given up on."""
        wait = asyncio.timeout(self._patience())
        try:
            async with wait:
                self._waits[service].add(wait)
                yield
        except TimeoutError:
            self.missed.add(service)
        finally:
            self._waits[service].discard(wait)

    def answered(self, service: str) -> None:
        if (patience := self._patience()) is not None:
            for wait in self._waits[service]:
                if not wait.expired():
                    wait.reschedule(asyncio.get_running_loop().time() + patience)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For work between calls, such as loading a model, that should not count."""
        began = time.monotonic()
        yield
        if self._end is not None:
            self._end += time.monotonic() - began

    def _patience(self) -> float | None:
        if self._seconds is None:
            return None
        self._end = self._end or time.monotonic() + self._seconds
        return min(self._end - time.monotonic(), SILENCE * self._seconds)
