"""Periods, top lists and recaps in words."""

import calendar

from bot.stats.listening import Ranked
from bot.stats.periods import ALL_TIME, Period
from bot.words import counted

PERIOD_HELP = "week, month (the default), year, all time, or any year or month, such as 2024 or 2024-03"


def period_name(period: Period) -> str:
    """As in "the past week", "March 2024" or "all time"."""
    if period.days:
        return f"the past {period.name}"
    return f"{calendar.month_name[period.month]} {period.year}" if period.month else period.name


def top_title(of: str, period: Period, *, everyone: bool) -> str:
    whose = "This server's" if everyone else "Your"
    return f"{whose} top {of} of {period_name(period)}"


def nothing_to_rank(of: Ranked, period: Period) -> str:
    plays = "No plays that name an album" if of is Ranked.ALBUMS else "No plays"
    return f"{plays} yet." if period == ALL_TIME else f"{plays} in {period_name(period)}. Try a longer period."


def tally(plays: int, listeners: int, *, everyone: bool) -> str:
    return f"{counted(listeners, 'listener')} · " * everyone + counted(plays, "play")
