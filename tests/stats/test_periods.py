from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UserError
from bot.stats import periods
from bot.stats.words import period_name

NOW = datetime(2026, 1, 15, tzinfo=ZoneInfo("America/New_York"))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("ALL", "all time"),
        (" 2024-3 ", "2024-03"),
        ("Mar 2024", "2024-03"),
        ("march", "2025-03"),
        ("january", "2026-01"),
        ("last month", "2025-12"),
        ("last year", "2025"),
        ("last week", "week"),
    ],
)
def test_periods_as_people_type_them(text, name):
    assert periods.parse(text, NOW).name == name


@pytest.mark.parametrize("text", ["2024-13", "0000", "9999-12", "24", "soon"])
def test_anything_else_is_refused(text):
    with pytest.raises(UserError):
        periods.parse(text, NOW)


def test_a_month_follows_the_time_zone_through_a_clock_change():
    span = periods.parse("2024-03", NOW).span(NOW)
    assert (span.start, span.end) == (datetime(2024, 3, 1, 5, tzinfo=UTC), datetime(2024, 4, 1, 4, tzinfo=UTC))


@given(st.integers(1970, 9998), st.integers(1, 11))
def test_a_month_ends_where_the_next_begins(year, month):
    this, following = (periods.parse(f"{year}-{number}", NOW).span(NOW) for number in (month, month + 1))
    assert this.start < this.end == following.start


def test_what_is_offered_can_be_read_back():
    for period in periods.offered(NOW):
        assert periods.parse(period.name, NOW) == periods.parse(period_name(period), NOW) == period
