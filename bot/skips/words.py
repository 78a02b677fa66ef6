"""Skip risks and habits."""

import math

import numpy as np

from bot.skips.checks import SkipCheck
from bot.skips.reports import SkipWeek, Tired
from bot.skips.risks import SkipRisk
from bot.words import counted, listed, quoted, times

DAYS = ("Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays", "Sundays")
HOURS_A_BLOCK = 3
PLAYS_TO_COMPARE = 30
NOTABLE_GAP = 0.05
PLAYLISTS_NAMED = 3
QUICK_SKIP_MS = 15_000
NOTHING_TIRED = "None. A song shows here once you go from letting it play to skipping it time after time."
NOTHING_UNSKIPPED = "None yet. A song shows here after three plays without a skip."


def assessment(risk: SkipRisk) -> str:
    """One line: "Likely skip (85%): skipped 7 of your last 8 times, mostly on weekday mornings"."""
    return f"{verdict(risk)}: {evidence(risk)}"


def verdict(risk: SkipRisk) -> str:
    if risk.chance is None:
        return "Too little to go on"
    percent = f"{min(max(risk.chance, 0.01), 0.99):.0%}"
    return f"Likely skip ({percent})" if risk.warn else f"{percent} skip risk"


def evidence(risk: SkipRisk) -> str:
    """The member's record with the song and, where that says little, with its artist."""
    words = _record(risk)
    if risk.mostly_on:
        words += f", mostly on {'weekend' if risk.mostly_on.weekend else 'weekday'} {risk.mostly_on.part_of_day}s"
    if risk.typical_skip_ms is not None and risk.typical_skip_ms <= QUICK_SKIP_MS:
        words += f", usually within {counted(max(1, math.ceil(risk.typical_skip_ms / 1000)), 'second')}"
    says_little = risk.plays < 3 or (risk.warn and 2 * risk.skips <= risk.plays)
    if says_little and risk.artist_plays > 1 and (risk.artist_skips, risk.artist_plays) != (risk.skips, risk.plays):
        words += f"; you skipped {risk.artist_skips or 'none'} of your last {risk.artist_plays} by this artist"
    return words


def _record(risk: SkipRisk) -> str:
    if not risk.plays:
        return "no skip or full play of it on record"
    if risk.plays == 1:
        return f"{'skipped' if risk.skips else 'not skipped'} the one time it came up"
    if risk.plays == 2:
        return ("not skipped either time", "skipped one time of two", "skipped both times")[risk.skips]
    if risk.skips == risk.plays:
        return f"skipped all of your last {risk.plays} times"
    return f"skipped {risk.skips or 'none'} of your last {risk.plays} times"


def summary(check: SkipCheck) -> str:
    songs, likely = len(check.risks), len(check.likely)
    if not songs:
        return "You have blocked every song in it." if check.blocked else "It has no songs."
    if check.thin == songs:
        sentences = ["Too little to go on: these songs and their artists have hardly come up in your listening."]
    else:
        judged = counted(songs - check.thin, "song")
        sentences = [f"{counted(likely, 'likely skip') if likely else 'No likely skips'} among {judged}."]
        if check.thin:
            sentences.append(f"There is too little to go on for the other {check.thin:,}.")
    if check.blocked:
        sentences.append(f"Left out: {counted(check.blocked, 'song')} that you have blocked.")
    return " ".join(sentences)


def tiring(tired: Tired) -> str:
    streak = tired.streak
    some = "" if streak.skips == streak.plays else f"{streak.skips} of "
    words = f"Skipped {some}the last {streak.plays} times, after you let it play {times(streak.kept_before)}"
    if not tired.playlists:
        return words
    names = [quoted(name) for name in tired.playlists[:PLAYLISTS_NAMED]]
    others = len(tired.playlists) - len(names)
    return f"{words}. Still in {listed([*names, counted(others, 'other playlist')] if others else names)}"


def habits(week: SkipWeek) -> str:
    """What the chart shows, so it is also its alt text."""
    sentences = [f"You skipped {week.rate:.0%} of your last {counted(week.total, 'play')}."]
    blocks = [f"from {hour}:00 to {hour + HOURS_A_BLOCK}:00" for hour in range(0, 24, HOURS_A_BLOCK)]
    for rates, names in (
        (week.rates(7, HOURS_A_BLOCK, PLAYS_TO_COMPARE).ravel(), blocks),
        (week.rates(1, 24, PLAYS_TO_COMPARE).ravel(), [f"on {day}" for day in DAYS]),
    ):
        if not np.isnan(rates).all() and np.nanmax(rates) - np.nanmin(rates) >= NOTABLE_GAP:
            most, least = (f"{names[at]} ({rates[at]:.0%})" for at in (np.nanargmax(rates), np.nanargmin(rates)))
            sentences.append(f"You skip most {most} and least {least}.")
    return " ".join(sentences)
