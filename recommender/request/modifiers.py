"""Finds the words that adjust a request and name no music: "underrated", "newer", "not too heavy", "no swearing"."""

import re
from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from recommender.names.keys import lowered, words
from recommender.request.parser import LIKE, read_terms
from recommender.request.small_talk import CHAT
from recommender.request.vocabulary import ASKING, STYLELESS


class _Where(Enum):
    """Where a phrase counts. One that is common in names, such as "clean", counts only in some places."""

    ANYWHERE = auto()
    OPENING = auto()  # at the start of a clause, or among plain words
    AMONG_PLAIN_WORDS = auto()


class _Modifier(NamedTuple):
    phrase: str
    where: _Where
    field: str
    """Of `Request`."""
    value: int
    negated: int
    """The value after "not", "nothing too" or the like."""
    instead: str = ""
    """The words that take its place."""


_NOT = r"""(?:less|(?:anything|everything)\sbut|(?:different|other)\s(?:from|than)|(?:that\s)?(?:is|are)n['’]?t
    |no|non|not|nothing|without)(?:\s(?:too|so|that|any|the))?[\s-]"""
_NEVER = r"(?:\s(?:haven['’]?t|have\snot|have\snever|never)|['’]?ve\snever)"
_UNHEARD = rf"(?:that\s)?(?:i|we){_NEVER}\sheard(?:\sof|\sbefore)*"
_SWEARING = r"(?:explicit|swear(?:s|ing)?|cuss(?:ing)?|curs(?:e\swords|ing)|profanity)(?:\s(?:lyrics|words))?"
_NO_SWEARING = rf"{_NOT}{_SWEARING}|n?or\s{_SWEARING}$|(?:family|kid|child)[\s-]friendly|sfw"
_EVERYONE_KNOWS = r"(?:that\s)?every(?:one|body)\sknows\s(?:all\s)?the\swords(?:\sto)?"
_MODIFIERS = (
    _Modifier(_NO_SWEARING, _Where.ANYWHERE, "clean", 1, 1),
    _Modifier(r"(?<!so\s)clean(?:\slyrics)?(?!\s(?:bandit|cut|the|my|up|to|vocals)\b)", _Where.OPENING, "clean", 1, 0),
    _Modifier(r"deep\scuts|hidden\sgems", _Where.ANYWHERE, "familiarity", -2, 1, "songs"),
    _Modifier(rf"underrated|(?:lesser|less|little)[\s-]known|{_UNHEARD}", _Where.ANYWHERE, "familiarity", -2, 1),
    _Modifier(r"obscure", _Where.OPENING, "familiarity", -2, 1),
    _Modifier(r"surprise\s(?:me|us)|(?<=thing\s)new(?=$|\sand\s)", _Where.AMONG_PLAIN_WORDS, "familiarity", -2, 1),
    _Modifier(r"(?:my|our)\s(?:favou?rites?|faves|usual)", _Where.AMONG_PLAIN_WORDS, "familiarity", 2, -2),
    _Modifier(r"well[\s-]known|more\s(?:mainstream|popular|famous|familiar)", _Where.OPENING, "familiarity", 1, -2),
    _Modifier(rf"{_NOT}(?:mainstream|popular|famous|overplayed|hits)", _Where.AMONG_PLAIN_WORDS, "familiarity", -2, -2),
    _Modifier(_EVERYONE_KNOWS, _Where.ANYWHERE, "familiarity", 1, -2, "sing along"),
    _Modifier(r"newer|more\s(?:recent|modern)", _Where.OPENING, "recency", 1, -1),
    _Modifier(r"older|early(?=\s(?!['’]?\d|\w+ties\b|morning|night|evening))", _Where.OPENING, "recency", -1, 1),
    _Modifier(rf"{_NOT}(?:heavy|hard)$", _Where.AMONG_PLAIN_WORDS, "energy", -1, -1),
    _Modifier(r"heavier|harder$|hard[\s-]hitting", _Where.AMONG_PLAIN_WORDS, "energy", 1, -1),
)
_CLAUSES = re.compile(r"([,;]\s?|(?<!thing)\sbut\s)", re.IGNORECASE)
_BEFORE_NAMES = re.compile(rf"(?<!\bi\s)(?:{LIKE.pattern})|\b(?:by|about)\s", re.IGNORECASE | re.VERBOSE)
_LOOSE_END = re.compile(r"\s(?:but|and|with)\s*(?=$|,)|[,;]\s*(?=$|,)", re.IGNORECASE)


def take_modifiers(text: str) -> tuple[Counter[str], str]:
    """The values that the text asks for, by field, and the text without those words."""
    values, pieces = Counter[str](), _CLAUSES.split(" ".join(text.split()).rstrip(".!?"))
    for place in range(0, len(pieces), 2):
        for modifier in _MODIFIERS:
            if found := _find(modifier, pieces[place]):
                values[modifier.field] = modifier.negated if found["negation"] else modifier.value
                clause, instead = pieces[place], "" if found["negation"] else modifier.instead
                rest = f"{clause[: found.start()]}{instead}{clause[found.end() :]}".strip()
                pieces[place] = "" if CHAT.issuperset(words(lowered(rest))) else rest
    return values, _LOOSE_END.sub("", "".join(pieces)) if values else text


def _find(modifier: _Modifier, clause: str) -> re.Match[str] | None:
    """The phrase in a clause, unless it may be part of a name, as in "like Obscure" or "Older by Ivo"."""
    pattern = rf"\b(?P<negation>{_NOT})?(?:{modifier.phrase})\b"
    if modifier.where is _Where.ANYWHERE:
        return re.search(pattern, clause, re.IGNORECASE | re.VERBOSE)
    head = _BEFORE_NAMES.split(clause)[0].rstrip()
    found = re.search(pattern, head, re.IGNORECASE | re.VERBOSE)
    if not found or clause[found.end() :].lower().startswith((" by ", " than ", " - ")):
        return None
    opens = modifier.where is _Where.OPENING and not found.start()
    return found if opens or _is_plain(f"{head[: found.start()]} {head[found.end() :]}") else None


def _is_plain(text: str) -> bool:
    """Whether it has only genres, sounds, years, occasions and everyday words, or ends as "Queen songs" does."""
    return CHAT.union(STYLELESS).issuperset(read_terms(text).words) or words(lowered(text))[-1] in ASKING
