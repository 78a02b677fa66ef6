"""Finds release years in a request: "90s", "late 1970s", "2016", "2005-2010", "before 2000", "recent"."""

import re
from typing import NamedTuple

from recommender.names.keys import words

EARLIEST, LATEST = 1900, 2099
RECENT = 2  # years before this one

_DECADE_NAMES = ("fifties", "sixties", "seventies", "eighties", "nineties", "noughties")
_TEENS = words("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")
_YEAR = r"(?:19|20)\d\d"
_DECADE_WORD = r"(?:(?:los\s)?a[nñ]os|los|ann[eé]es|anni|lata?)"  # as in "años 80"
_Y2K = re.compile(r"\by2k\b")
_SHORT_YEAR = re.compile(r"\b2k(?=\d\d\b)")
_SPELLED_YEAR = re.compile(rf"\btwenty[\s-]?({'|'.join(_TEENS)})\b")
_PERIOD = re.compile(
    rf"""(?:\b(?P<side>before|pre|until|after|post|since|(?:newer|older)\sthan)[\s-](?:the\s)?)?
    (?:\b(?P<part>early|mid|late)[\s-])?
    (?P<word>\b{_DECADE_WORD}\s)?
    \b(?:(?P<decade>(?:19|20)?\d0)(?(word)s?|(?:['’]?s|ern?)) | (?P<name>{"|".join(_DECADE_NAMES)})
      | (?P<first>{_YEAR})(?:\s?(?:-|–|to)\s?(?P<last>{_YEAR}))?)\b""",
    re.VERBOSE,
)
_RECENT = re.compile(r"\b(?:recent|latest|new releases)\b")
# "Summer 2016" says when songs were heard, and "The 1975" is a band.
_DATED = r"""spring|summer|autumn|fall|winter|january|february|march|april|may|june|july|august|september|october
    |november|december|jan|feb|aug|sept?|oct|nov|dec|christmas|xmas|halloween|nye|break|prom|wedding|festival|tour|trip"""
_NO_RELEASE = re.compile(rf"\b(?:the|class\sof|{_DATED})\s(?:of\s)?$", re.VERBOSE)
_SHORT_DATE = re.compile(rf"\b({_DATED})\s?['‘’]?(?:20|2k)?([012]\d)\b(?!['’]?s)", re.VERBOSE)  # as in "summer '16"


class Years(NamedTuple):
    """Both ends are included. A `first` below 0 counts back from the year in which the request is answered."""

    first: int
    last: int

    def span(self, this_year: int) -> tuple[int, int]:
        return (self.first if self.first > 0 else this_year + self.first), self.last

    def __str__(self) -> str:
        if self.first < 0:
            return "recent"
        if self.first == self.last:
            return str(self.first)
        if self.first == EARLIEST:
            return f"before {self.last + 1}"
        if self.last == LATEST:
            return f"since {self.first}"
        return f"{self.first}s" if (self.first % 10, self.last - self.first) == (0, 9) else f"{self.first}–{self.last}"

    def search_term(self) -> str:
        """The decade, as a playlist's title would put it."""
        if self.first < 0:
            return "new"
        middle = self.last if self.first == EARLIEST else min(self.first + 4, self.last)
        return f"{middle // 10 * 10}s".removeprefix("19")


def take_years(text: str) -> tuple[list[Years], str]:
    """The periods in lowered text, and the text without them."""
    found = [Years(-RECENT, LATEST)] if _RECENT.search(text) else []

    def take(match: re.Match[str]) -> str:
        if match[0] == match["first"] and _NO_RELEASE.search(match.string[: match.start()]):
            return match[0]
        found.append(_period(match))
        return " "

    text = _SHORT_DATE.sub(r"\1 20\2", _SHORT_YEAR.sub("20", _Y2K.sub("1998-2004", _RECENT.sub(" ", text))))
    return found, _PERIOD.sub(take, text)


def in_digits(text: str) -> str:
    """With years such as "twenty sixteen" as numbers."""
    return _SPELLED_YEAR.sub(lambda year: str(2010 + _TEENS.index(year[1])), text)


def _period(match: re.Match[str]) -> Years:
    if match["first"]:
        first, last = sorted((int(match["first"]), int(match["last"] or match["first"])))
    else:
        first = int(match["decade"]) if match["decade"] else 1950 + 10 * _DECADE_NAMES.index(match["name"])
        if first < 100:
            first += 2000 if first < 30 else 1900
        start, end = {"early": (0, 4), "mid": (3, 7), "late": (5, 9)}.get(match["part"], (0, 9))
        first, last = first + start, first + end
    match match["side"]:
        case "before" | "pre" | "older than":
            return Years(EARLIEST, first - 1)
        case "until":
            return Years(EARLIEST, last)
        case "after" | "post" | "newer than":
            return Years(last + 1, LATEST)
        case "since":
            return Years(first, LATEST)
    return Years(first, last)
