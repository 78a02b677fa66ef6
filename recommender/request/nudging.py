"""Finds the words that lean a request one way, as its buttons do: "underrated", "newer", "not too heavy"."""

import re
from collections import Counter

_NOT_TOO = r"(?:less|(?:no|not|nothing)(?:\s(?:too|so|that))?)"
_END = r"(?=\W*$|,)"
_UNHEARD = (
    r"(?:that\s)?(?:i|we)(?:\s(?:haven['’]?t|have\snot|have\snever|never)|['’]?ve\snever)\sheard(?:\sof|\sbefore)*"
)
_OBSCURE = rf"""underrated|obscure|(?:lesser|less|little)[\s-]known|{_UNHEARD}
    |(?<=thing\s)new(?:{_END}|(?=\s(?:and|but|like)\s))
    |{_NOT_TOO}\s(?:mainstream|popular|famous|well[\s-]known|overplayed|obvious|(?:the\s)?hits)"""
# Each phrase, the field of `Request` that it sets, its steps, and the words that take its place.
_PHRASES = (
    (r"deep\scuts|hidden\sgems", "familiarity", -2, "songs"),
    (_OBSCURE, "familiarity", -2, ""),
    (r"well[\s-]known|more\s(?:mainstream|popular|famous|familiar)", "familiarity", 1, ""),
    (
        r"(?<=songs\s)(?:that\s)?every(?:one|body)\sknows(?:\s(?:all\s)?the\swords(?:\sto)?)?",
        "familiarity",
        1,
        "sing along",
    ),
    (r"newer|more\s(?:recent|modern)", "recency", 1, ""),
    (r"older(?!\s(?:by|than|i)\s)", "recency", -1, ""),
    (rf"{_NOT_TOO}\s(?:heavy|hard){_END}", "energy", -1, ""),
    (rf"heavier(?!\sthan\s)|(?<=but\s)harder{_END}|hard[\s-]hitting", "energy", 1, ""),
)
# After these words a phrase is a name, or part of one, as in "like Obscure" or "getting older".
_NOT_IN_NAME = "".join(rf"(?<!\b{word}\s)" for word in ("like", "by", "an", "my", "get", "getting", "grow", "growing"))
_LOOSE_BUT = re.compile(r"\s(?:but|and)\s*(?=$|,)", re.IGNORECASE)


def take_nudges(text: str) -> tuple[Counter[str], str]:
    """The steps that the text asks for, by field, and the text without those words."""
    steps, rest = Counter[str](), " ".join(text.split())
    for phrase, field, step, instead in _PHRASES:
        rest, found = re.subn(rf"{_NOT_IN_NAME}\b(?:{phrase})\b", instead, rest, flags=re.IGNORECASE | re.VERBOSE)
        if found:
            steps[field] = step
    return steps, _LOOSE_BUT.sub("", rest) if steps else text
