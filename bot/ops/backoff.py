"""The one exponential back-off, for every service and job: 30 seconds, doubling up to an hour."""

from datetime import timedelta

FIRST = timedelta(seconds=30)
LONGEST = timedelta(hours=1)


def after_failures(earlier: int) -> timedelta:
    """How long to wait after a failure that followed so many `earlier` ones in a row."""
    doublings: int = 2 ** min(earlier, (LONGEST // FIRST).bit_length())
    return min(FIRST * doublings, LONGEST)


def after_failing_for(elapsed: timedelta) -> timedelta:
    """The same waits, for a caller that knows when its first attempt was and keeps no count."""
    return min(FIRST + elapsed, LONGEST)
