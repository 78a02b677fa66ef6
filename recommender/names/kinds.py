"""Tells from a title whether a track is filler or a holiday song."""

import re
from datetime import date

HOLIDAY_SEASON = (11, 25)  # the month and day from which holiday songs are welcome, to the end of the year
_FILLER = re.compile(
    r"\b(?:interlude|interludio|skit|intro|outro|commentary|voice\s?(?:memo|note|mail)|karaoke|made famous by)\b"
)
_HOLIDAY = re.compile(
    r"""christmas|x-?mas|\bsanta\b(?!\s(?:monica|fe|cruz|barbara|ana|mar[ií]a|rosa|luc[ií]a))|jingle\sbell|\bsleigh
    |mistletoe|rudolph|reindeer|snowman|winter\swonderland|let\sit\ssnow|silent\snight|holy\snight|\bno[eë]l\b(?!\sgall)
    |deck\sthe\shall|drummer\sboy|wonderful\stime\sof\sthe\syear|underneath\sthe\stree|it.?s\scold\soutside|\bgrinch
    |carol\sof\sthe|silver\sbells|hark\W+the|all\sye\sfaithful|away\sin\sa\smanger|merry\sgentlemen|auld\slang\ssyne
    |mary,?\sdid\syou\sknow|what\schild\sis\sthis|town\sof\sbethlehem|angels\swe\shave\sheard|wenceslas|saint\snick
    |happy\sholiday|for\sthe\sholidays|navidad|navide[nñ]|weihnacht|\bnatale\b|hanukkah|chanukah|クリスマス""",
    re.VERBOSE,
)


def is_filler(title: str) -> bool:
    """Whether it is an interlude, a skit, an intro or the like, which makes sense only on its album."""
    return bool(_FILLER.search(title.lower()))


def is_holiday(title: str) -> bool:
    """Whether a song's or a playlist's title, or a request, is about Christmas or the New Year."""
    return bool(_HOLIDAY.search(title.lower()))


def is_holiday_season(day: date) -> bool:
    return (day.month, day.day) >= HOLIDAY_SEASON
