"""Finds the words that adjust a request and name no music: "underrated", "newer", "not too heavy", "no swearing"."""

import re
from collections import Counter

_END = r"(?=\W*$|,)"
_NOT_TOO = r"(?:less|(?:no|not|nothing)(?:\s(?:too|so|that))?)"
_NEVER = r"(?:\s(?:haven['’]?t|have\snot|have\snever|never)|['’]?ve\snever)"
_OBSCURE = rf"""underrated|obscure|(?:lesser|less|little)[\s-]known|surprise\s(?:me|us)
    |(?:that\s)?(?:i|we){_NEVER}\sheard(?:\sof|\sbefore)*
    |(?<=thing\s)new(?:{_END}|(?=\s(?:and|but|like)\s))
    |{_NOT_TOO}\s(?:mainstream|popular|famous|well[\s-]known|overplayed|obvious|(?:the\s)?hits)"""
_OWN = r"(?:my|our)\s(?:favou?rites?|faves|usual)(?!\s(?:band|artist|singer|rapper|song\sis|things|game))"
_EVERYONE_KNOWS = r"(?<=songs\s)(?:that\s)?every(?:one|body)\sknows(?:\s(?:all\s)?the\swords(?:\sto)?)?"
_CLEAN = r"""(?:no|not|non|nothing|without)[\s-](?:explicit|swear(?:ing)?|cursing|cussing|profanity)
     (?:\s(?:lyrics|words))?
    |(?:family|kid|child)[\s-]friendly|sfw
    |(?<!\bto\s)(?<!\bi\s)clean(?:\slyrics)?(?!\s(?:bandit|cut|the|my|up|house|vocals|guitars?)\b)"""
# Each phrase, the field of `Request` that it sets, the value, and the words that take its place.
_PHRASES = (
    (r"deep\scuts|hidden\sgems", "familiarity", -2, "songs"),
    (_OBSCURE, "familiarity", -2, ""),
    (_OWN, "familiarity", 2, ""),
    (r"well[\s-]known|more\s(?:mainstream|popular|famous|familiar)", "familiarity", 1, ""),
    (_EVERYONE_KNOWS, "familiarity", 1, "sing along"),
    (r"newer|more\s(?:recent|modern)", "recency", 1, ""),
    (r"older(?!\s(?:by|than|i)\s)", "recency", -1, ""),
    (rf"{_NOT_TOO}\s(?:heavy|hard){_END}", "energy", -1, ""),
    (rf"heavier(?!\sthan\s)|(?<=but\s)harder{_END}|hard[\s-]hitting", "energy", 1, ""),
    (_CLEAN, "clean", 1, ""),
)
# After these words a phrase is a name, or part of one, as in "like Obscure" or "getting older".
_NOT_IN_NAME = "".join(rf"(?<!\b{word}\s)" for word in ("like", "by", "an", "get", "getting", "grow", "growing"))
_LOOSE_END = re.compile(r"\s(?:but|and|with)\s*(?=$|,)", re.IGNORECASE)


def take_modifiers(text: str) -> tuple[Counter[str], str]:
    """The values that the text asks for, by field, and the text without those words."""
    values, rest = Counter[str](), " ".join(text.split())
    for phrase, field, value, instead in _PHRASES:
        rest, found = re.subn(rf"{_NOT_IN_NAME}\b(?:{phrase})\b", instead, rest, flags=re.IGNORECASE | re.VERBOSE)
        if found:
            values[field] = value
    return values, _LOOSE_END.sub("", rest) if values else text
