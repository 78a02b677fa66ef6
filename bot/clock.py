"""Time as the service handles it: aware datetimes in code, milliseconds since 1970 in bulk."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

Clock = Callable[[], datetime]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)
MINUTE_MS = 60_000
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS
DAY_S = DAY_MS // 1000


def wall_clock() -> datetime:
    return datetime.now(UTC)


def to_ms(moment: datetime) -> int:
    return (moment - EPOCH) // MILLISECOND


def from_ms(ms: int) -> datetime:
    return EPOCH + ms * MILLISECOND


def date_text(moment: datetime) -> str:
    return f"{moment:%d %b %Y}"


def time_text(moment: datetime) -> str:
    """To the minute, in the moment's own time zone."""
    return f"{date_text(moment)} {moment:%H:%M %Z}"
