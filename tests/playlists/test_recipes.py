from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.playlists.recipes import Every, Timing, Weekday

ZONES = ["UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Kiritimati"]


@pytest.mark.parametrize(
    ("day", "start"),
    [
        (date(2026, 3, 29), datetime(2026, 3, 29, 1, tzinfo=UTC)),  # 02:00 does not exist
        (date(2026, 10, 25), datetime(2026, 10, 25, 0, tzinfo=UTC)),  # 02:00 comes twice
    ],
)
def test_a_night_when_the_clocks_change_has_one_run(day, start):
    timing = Timing(Every.DAY, 2, zone="Europe/Berlin")
    assert timing.after(day - timedelta(days=1)) == start
    assert timing.period(start - timedelta(seconds=1)) < day
    assert {timing.period(start + timedelta(hours=hours)) for hours in range(23)} == {day}


@settings(max_examples=15)
@given(st.sampled_from(Every), st.integers(0, 23), st.sampled_from(Weekday), st.sampled_from(ZONES))
def test_a_year_has_each_period_once_at_its_local_hour(every, hour, weekday, zone):
    timing = Timing(every, hour, weekday, zone)
    period = timing.period(datetime(2026, 1, 1, tzinfo=UTC))
    while period.year < 2027:
        start = timing.after(period)
        assert timing.period(start - timedelta(seconds=1)) == period
        period += timedelta(days=1 if every is Every.DAY else 7)
        assert timing.period(start) == period and start.astimezone(ZoneInfo(zone)).hour in (hour, hour + 1)
        assert every is Every.DAY or period.weekday() == weekday
