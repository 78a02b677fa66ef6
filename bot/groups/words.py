"""Whom a song in a group mix is for, and how alike two tastes are."""

from collections.abc import Callable, Sequence

from bot.words import listed
from recommender import Pick, Why

# For scale: a listener scores about 0.5 against their own earlier months, and two strangers about 0.05.
LIKENESS = ((0.5, "near twins"), (0.3, "very close"), (0.15, "close"), (0.05, "some common ground"), (0, "far apart"))


def for_whom(pick: Pick, name: Callable[[int], str], most: int = 3) -> str:
    """Whom a pick is for and why, naming up to `most` members and counting the rest."""
    whom, one = _named(pick.suits, name, most), len(pick.suits) == 1
    if pick.reason.kind is Why.POPULAR:
        return f"A long shot for {whom}"
    if pick.reason.kind is Why.ARTIST:
        played = "the artist"
    else:
        played = "it" if pick.reason.members == pick.suits else "it or its artist"
    return f"For {whom}, who {'plays' if one else 'play'} {played}"


def who_plays(members: Sequence[int], name: Callable[[int], str], most: int = 2) -> str:
    return f"{_named(members, name, most)} {'plays' if len(members) == 1 else 'play'} it"


def closeness(likeness: float) -> str:
    words = next(words for least, words in LIKENESS if round(likeness, 2) >= least)
    return f"{likeness:.0%} alike, {words}"


def _named(members: Sequence[int], name: Callable[[int], str], most: int) -> str:
    more = [f"{len(members) - most:,} more"] if len(members) > most else []
    return listed([*map(name, members[:most]), *more])
