"""What a playlist is made of, and when it is made again."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import IntEnum, StrEnum
from zoneinfo import ZoneInfo

DEFAULT_SIZE = 30
DEFAULT_HOUR = 6


class PlaylistKind(StrEnum):
    RECOMMENDATIONS = "recommendations"
    DISCOVERIES = "discoveries"
    REDISCOVERIES = "rediscoveries"
    CLUSTER = "taste cluster"
    UNIQUE = "unique songs"
    TOP = "top songs"
    GROUP = "group mix"


class Every(StrEnum):
    DAY = "day"
    WEEK = "week"


class Weekday(IntEnum):
    Monday = 0
    Tuesday = 1
    Wednesday = 2
    Thursday = 3
    Friday = 4
    Saturday = 5
    Sunday = 6


@dataclass(frozen=True)
class Recipe:
    of: PlaylistKind
    count: int = DEFAULT_SIZE
    fresh: bool = False  # a group mix of songs new to all
    around: tuple[int, ...] = ()  # songs of the taste cluster, whose number and name shift as a history grows
    request: str | None = None  # from `Request.to_json`


@dataclass(frozen=True)
class Timing:
    """When a playlist is refreshed. A period is named by its local start date, so a change of zone repeats none."""

    every: Every
    hour: int = DEFAULT_HOUR
    weekday: Weekday = Weekday.Monday
    zone: str = "UTC"

    def period(self, now: datetime) -> date:
        """The latest period that has started."""
        day = now.astimezone(ZoneInfo(self.zone)).date()
        while not self._runs_on(day) or self.start(day) > now:
            day -= timedelta(days=1)
        return day

    def after(self, period: date) -> datetime:
        """When the period after `period` starts."""
        day = period + timedelta(days=1)
        while not self._runs_on(day):
            day += timedelta(days=1)
        return self.start(day)

    def _runs_on(self, day: date) -> bool:
        return self.every is Every.DAY or day.weekday() == self.weekday

    def start(self, day: date) -> datetime:
        return datetime.combine(day, time(self.hour), ZoneInfo(self.zone)).astimezone(UTC)


@dataclass(frozen=True)
class Schedule:
    recipe: Recipe
    timing: Timing
    period: date  # the last one served
    channel: int | None = None  # where a member's own playlist is announced
