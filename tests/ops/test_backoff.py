from datetime import timedelta

from bot.ops import backoff


def test_the_wait_doubles_up_to_an_hour():
    waits = [backoff.after_failures(earlier).total_seconds() for earlier in (0, 1, 2, 6, 7, 10_000)]
    assert waits == [30, 60, 120, 1920, 3600, 3600]


def test_counting_failures_and_timing_them_give_the_same_waits():
    elapsed = timedelta()
    for earlier in range(12):
        assert backoff.after_failing_for(elapsed) == backoff.after_failures(earlier)
        elapsed += backoff.after_failures(earlier)
