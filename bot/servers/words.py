"""Crowns and the digest in words. `name` turns a member into text that the front can show."""

from collections.abc import Callable
from datetime import datetime

from bot.errors import UserError
from bot.groups.words import named
from bot.servers.crowns import FEWEST_PLAYS, Standing
from bot.servers.digest import WEEK, Digest, NewCrown, Riser, Spread
from bot.words import counted

Name = Callable[[int], str]

CROWN_RULE = f"An artist's crown goes to whoever here has most plays, from {FEWEST_PLAYS}. Skips do not count."
ONLY_PUBLIC = "Only members with public answers on are counted or named."
HOW_TO_BE_NAMED = "Members are named once they choose /settings public."


def lead(held: Standing, name: Name) -> str:
    if held.rival is None:
        return "Nobody else here plays them"
    return f"{held.plays - held.rival_plays:,} ahead of {name(held.rival)}"


def to_take(near: Standing, name: Name) -> str:
    needed = counted(near.needed, "more play")
    if near.rival is None or near.rival_plays < FEWEST_PLAYS:
        return f"{needed} to claim it"
    return f"{needed} to pass {name(near.rival)}"


def silent_week() -> UserError:
    return UserError(
        "Nobody here with public answers has played anything in the past week. /settings switches them on."
    )


def totals(week: Digest) -> str:
    return f"{counted(week.plays, 'play')} by {counted(week.listeners, 'person', 'people')}"


def how_it_spread(spread: Spread, until: datetime, name: Name) -> str:
    when = "" if until - spread.found_at <= WEEK else f", back in {spread.found_at:%B %Y}"
    if when and (until.year, until.month) == (spread.found_at.year, spread.found_at.month):
        when = ", earlier this month"
    return f"{name(spread.finder)} found it first{when}. Now {named(spread.followers, name, 3)} too"


def how_it_rose(riser: Riser) -> str:
    by = f" by {riser.listeners:,} people" * (riser.listeners > 1)
    return f"{counted(riser.plays, 'play')}{by}, up from {f'{riser.plays_before:,}' if riser.plays_before else 'none'}"


def who_took(crown: NewCrown, name: Name) -> str:
    taken = "won it" if crown.previous is None else f"took it from {name(crown.previous)}"
    return f"{name(crown.holder)} {taken}, with {counted(crown.plays, 'play')}"
