"""A few values kept in memory for a short while."""

from collections import deque
from datetime import datetime, timedelta
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """The last `size` values, each for `lifetime`. Keys are compared for equality, and need no hash."""

    def __init__(self, size: int, lifetime: timedelta) -> None:
        self._lifetime = lifetime
        self._entries: deque[tuple[object, datetime, Value]] = deque(maxlen=size)

    def get(self, key: object, now: datetime) -> Value | None:
        return next((value for its, at, value in self._entries if now - at < self._lifetime and its == key), None)

    def put(self, key: object, now: datetime, value: Value) -> None:
        self._entries.appendleft((key, now, value))

    def expire(self, now: datetime) -> None:
        """Let go of the values whose time is up. They may tell of a member who has since been erased."""
        while self._entries and now - self._entries[-1][1] >= self._lifetime:
            self._entries.pop()
