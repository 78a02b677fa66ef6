"""Periods, top lists and recaps in words."""

import calendar
from collections.abc import Callable
from datetime import datetime

from bot.stats.listening import Ranked
from bot.stats.periods import ALL_TIME, Period, Unit
from bot.stats.recaps import Recap
from bot.stats.timeline import Timeline
from bot.words import counted, times

PERIOD_HELP = "week, month (the default), year, all time, or any year or month, such as 2024 or 2024-03"
BLOCKED_ARTIST = "You have blocked them, so your plays of them are not counted."


def period_name(period: Period) -> str:
    """As in "the past week", "March 2024" or "all time"."""
    if period.days:
        return f"the past {period.name}"
    return f"{calendar.month_name[period.month]} {period.year}" if period.month else period.name


def top_title(of: str, period: Period, *, everyone: bool) -> str:
    whose = "This server's" if everyone else "Your"
    return f"{whose} top {of} of {period_name(period)}"


def nothing_to_rank(of: Ranked, period: Period, *, friend: bool = False) -> str:
    plays = ("That member has no plays" if friend else "No plays") + " that name an album" * (of is Ranked.ALBUMS)
    return f"{plays} yet." if period == ALL_TIME else f"{plays} in {period_name(period)}. Try a longer period."


def nobody_knows(name: str, *, genre: bool) -> str:
    if genre:
        return f"No song played here is known to be {name}. Try a broader genre; some songs have none yet."
    return f"Nobody here has listened to {name} yet."


def tally(plays: int, listeners: int, *, everyone: bool) -> str:
    return f"{counted(listeners, 'listener')} · " * everyone + counted(plays, "play")


def step_name(start: datetime, timeline: Timeline) -> str:
    """A year or a month, with its year where there are several."""
    if timeline.unit is Unit.YEAR:
        return f"{start:%Y}"
    return f"{start:%b '%y}" if timeline.is_long else f"{start:%b}"


def dates(timeline: Timeline) -> str:
    """As in "6 Mar to 16 Mar 2025", "Nov 2022 to Dec 2024" or "2016 to 2025"."""
    first, last = timeline.starts[0], timeline.starts[-1]
    if timeline.unit is Unit.DAY:
        return f"{first.day} {first:%b} to " * (first != last) + f"{last.day} {last:%b %Y}"
    return f"{first:%b %Y} to {last:%b %Y}" if timeline.unit is Unit.MONTH else f"{first:%Y} to {last:%Y}"


def short_title(title: str) -> str:
    """For a caption: without a note such as "(Deluxe Edition)"."""
    return title.partition(" (")[0].partition(" [")[0]


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return "first" if number == 1 else f"{number:,}{ending}"


def totals(recap: Recap) -> list[tuple[str, str]]:
    """Each a number and its noun."""
    time = counted(round(recap.minutes / 60), "hour") if recap.minutes >= 120 else counted(recap.minutes, "minute")
    counts = counted(recap.plays, "play"), counted(recap.song_count, "song"), counted(recap.artist_count, "artist")
    return [(number, noun) for number, noun in map(str.split, (time, *counts))]


def highlights(recap: Recap, shown: Callable[[str], str] = str) -> list[tuple[str, str, str]]:
    """Each a heading, a line, and a lesser line that may be empty. Names pass through `shown`."""
    found = []
    if recap.new_artists:
        names = ", ".join(shown(artist) for artist, _ in recap.discoveries[:3])
        found.append(("Discoveries", names, f"{counted(recap.new_artists, 'artist')} heard for the first time"))
    if recap.never_given_up:
        song, skips, plays = recap.never_given_up
        detail = f"Skipped {times(skips)}, heard through {times(plays)}"
        found.append(("Most skipped, never given up", f"{shown(song.title)} by {shown(song.artist)}", detail))
    if recap.shifts:
        moves = ", ".join(f"{'more' if new > old else 'less'} {shown(name)}" for name, old, new in recap.shifts)
        shares = " and ".join(f"{before:.0%} → {after:.0%}" for _, before, after in recap.shifts)
        found.append(("How the taste moved", moves[0].upper() + moves[1:], f"{shares} of plays, first half to second"))
    return found


def covers_to_come(pending: int) -> str:
    return f"{counted(pending, 'cover')} did not arrive in time: ask again in half a minute." if pending else ""
