"""Other ways to write a request that found little as it was typed."""

import re

from rapidfuzz import fuzz, process

from recommender.names.keys import words
from recommender.request import glossary
from recommender.request.vocabulary import FILLER, GENRES, KNOWN_WORDS, MOODS, OCCASIONS
from recommender.request.years import in_digits

MOST_SPELLINGS = 4
CLOSE_SPELLING = 85  # of 100
SHORTEST_TYPO = 6  # letters; shorter words are too often one letter from another
SHORTEST_CLIPPING = 4
SHORTEST_STEM = 3

_KNOWN = dict.fromkeys((*KNOWN_WORDS, *glossary.USUAL_WORDS, *glossary.MEANINGS))
_PARTS = frozenset(word for word in (*_KNOWN, *FILLER, "mix", "vibes", "time") if len(word) >= SHORTEST_STEM)
_CLIPPABLE = sorted((*GENRES, *MOODS, *OCCASIONS), key=len)
_SPACED_OUT = re.compile(r"(?<=\b\w) (?=\w\b)")
_BEFORE_NUMBER = re.compile(r"(?<=[a-z]{3})(?=\d)")
_BARE_DECADE = re.compile(r"\b[5-9]0\b")
_STRETCHED = re.compile(r"([a-z])\1{2,}|([a-z])\2\b")
_OVERLONG = re.compile(r"([a-z])\1{2,}")
_ENDING = re.compile(rf"(?<=[a-z]{{{SHORTEST_STEM}}})(?:ing?|ed|es|al|ful|ish|ness|time|[yz])\b")
_BY_EAR = {"ck|k": "c", "z": "s", "ph": "f", "ou": "u", "ight": "ite", r"ing\b": "in", r"(?:er|ah?)(?=s?\b)": "a"}


def respellings(text: str) -> list[str]:
    """Lowered text with symbols as words, each word as a known one, and stretched letters and endings cut.

    The closest come first.
    """
    spaced = _BEFORE_NUMBER.sub(" ", glossary.symbols_as_words(in_digits(_SPACED_OUT.sub("", text))))
    plain = _BARE_DECADE.sub(r"\g<0>s", " ".join(dict.fromkeys(words(spaced))))
    known = " ".join(map(_as_known, plain.split()))
    short, stem = _STRETCHED.sub(r"\1\2", plain), _ENDING.sub("", plain)
    broader = " ".join(dict.fromkeys(glossary.broader(known).split()))
    spellings = [plain, known, broader, short, stem, _STRETCHED.sub(r"\1\2", stem)]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != text][:MOST_SPELLINGS]


def _as_known(word: str) -> str:
    """The usual word for slang, a stretched, clipped or misspelled word, or the two words that were joined."""
    forms = (word, word.removesuffix("s"), *(_OVERLONG.sub(r"\1" * length, word) for length in (1, 2, 3)))
    if known := next((form for form in forms if form in _KNOWN), None) or _misspelled(word):
        return glossary.MEANINGS.get(known, known)
    for cut in range(len(word)):
        if {word[:cut], word[cut:]} <= _PARTS:
            return f"{_as_known(word[:cut])} {_as_known(word[cut:])}"
    near = process.extractOne(word, list(_KNOWN), scorer=fuzz.ratio, score_cutoff=CLOSE_SPELLING)
    return glossary.MEANINGS.get(near[0], near[0]) if near and len(word) >= SHORTEST_TYPO else word


def _misspelled(word: str) -> str | None:
    """The known word that sounds the same, as "country" for "kuntry", or the term that it is most of."""
    if len(word) < SHORTEST_CLIPPING:
        return None
    sound = _by_ear(word)
    longer = (term for term in _CLIPPABLE if term.isalpha() and term.startswith(word) and len(term) <= len(word) + 2)
    return _SOUNDS.get(sound) or _SOUNDS.get(sound.removesuffix("s")) or next(longer, None)


def _by_ear(word: str) -> str:
    for letters, sound in _BY_EAR.items():
        word = re.sub(letters, sound, word)
    return word


_SOUNDS = {_by_ear(word): word for word in (*KNOWN_WORDS, *glossary.USUAL_WORDS, *glossary.SLANG)}
