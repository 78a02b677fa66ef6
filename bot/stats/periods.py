"""Periods as people type them, and the times that they stand for."""

import calendar
import re
from dataclasses import dataclass
from datetime import MAXYEAR, datetime, timedelta
from enum import StrEnum

from bot.clock import EPOCH
from bot.errors import UserError

MONTHS = {
    name.casefold(): number
    for number in range(1, 13)
    for name in (calendar.month_name[number], calendar.month_abbr[number])
}
LONGEST_IN_DAYS, LONGEST_IN_MONTHS = timedelta(days=32), timedelta(days=4 * 366)


@dataclass(frozen=True)
class Span:
    """From `start` to just before `end`. None leaves that side open."""

    start: datetime | None = None
    end: datetime | None = None


@dataclass(frozen=True)
class Period:
    """The past `days`, a calendar `year`, one `month` of it, or with none of these, all time."""

    name: str  # as `parse` reads it
    days: int | None = None
    year: int | None = None
    month: int | None = None

    def span(self, now: datetime) -> Span:
        """Calendar years and months begin at midnight in the time zone of `now`."""
        if self.days:
            return Span(now - timedelta(hours=24 * self.days))
        if self.year is None:
            return Span()
        start = datetime(self.year, self.month or 1, 1, tzinfo=now.tzinfo)
        return Span(start, _next(start, Unit.MONTH if self.month else Unit.YEAR))


WEEK, MONTH, YEAR = Period("week", 7), Period("month", 30), Period("year", 365)
ALL_TIME = Period("all time")
NAMED = {period.name: period for period in (WEEK, MONTH, YEAR, ALL_TIME)} | {"all": ALL_TIME, "last week": WEEK}


class Unit(StrEnum):
    DAY = "day"
    MONTH = "month"
    YEAR = "year"


def parse(text: str, now: datetime) -> Period:
    """Read "week", "month", "year", "all time", "2024", "2024-03", "March 2024", "March" or "last month"."""
    words = " ".join(text.casefold().split()).removeprefix("the ").removeprefix("past ")
    if words in NAMED:
        return NAMED[words]
    last_month = now.replace(day=1) - timedelta(days=1)
    relative = {
        "this year": (now.year, None),
        "last year": (now.year - 1, None),
        "this month": (now.year, now.month),
        "last month": (last_month.year, last_month.month),
    }
    if words in relative:
        return _calendar(*relative[words])
    if numbers := re.fullmatch(r"([0-9]{4})(?:[-/](0?[1-9]|1[0-2]))?", words):
        return _calendar(int(numbers[1]), int(numbers[2]) if numbers[2] else None)
    if (named := re.fullmatch(r"(\w+)(?: ([0-9]{4}))?", words)) and (month := MONTHS.get(named[1])):
        return _calendar(int(named[2] or now.year - (month > now.month)), month)
    raise UserError("That is not a period. Give week, month, year or all time, or one such as 2024 or 2024-03.")


def offered(now: datetime) -> list[Period]:
    """Periods to choose from: the usual ones, then recent years and months."""
    months = [divmod(now.year * 12 + now.month - 1 - ago, 12) for ago in range(13)]
    years = [_calendar(now.year - ago, None) for ago in range(8)]
    return [WEEK, MONTH, YEAR, ALL_TIME, *years, *(_calendar(year, month + 1) for year, month in months)]


def steps(first: datetime, last: datetime) -> tuple[Unit, list[datetime]]:
    """The starts of the days, months or years from `first` to `last`, whichever suits a timeline of that length."""
    length = last - first
    unit = Unit.DAY if length <= LONGEST_IN_DAYS else Unit.MONTH if length <= LONGEST_IN_MONTHS else Unit.YEAR
    month, day = 1 if unit is Unit.YEAR else first.month, first.day if unit is Unit.DAY else 1
    starts = [datetime(first.year, month, day, tzinfo=first.tzinfo)]
    while (following := _next(starts[-1], unit)) <= last:
        starts.append(following)
    return unit, starts


def _calendar(year: int, month: int | None) -> Period:
    if not EPOCH.year <= year < MAXYEAR:
        raise UserError(f"Give a year from {EPOCH.year} to now.")
    return Period(f"{year}-{month:02}" if month else str(year), year=year, month=month)


def _next(start: datetime, unit: Unit) -> datetime:
    if unit is Unit.DAY:
        return start + timedelta(days=1)
    return (start + timedelta(days=31)).replace(day=1) if unit is Unit.MONTH else start.replace(year=start.year + 1)
