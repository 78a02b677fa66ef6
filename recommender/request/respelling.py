"""Other ways to write a request that found nothing as it was typed."""

import re

from rapidfuzz import fuzz, process

from recommender.names.keys import words
from recommender.request import glossary
from recommender.request.vocabulary import FILLER, KNOWN_WORDS

MOST_SPELLINGS = 4
CLOSE_SPELLING = 85  # of 100
SHORTEST_TYPO = 6  # letters; shorter words are too often one letter from another
SHORTEST_STEM = 3

_KNOWN = tuple(dict.fromkeys((*KNOWN_WORDS, *glossary.USUAL_WORDS, *glossary.MEANINGS)))
_PARTS = frozenset(word for word in (*_KNOWN, *FILLER, "mix", "vibes", "time") if len(word) >= SHORTEST_STEM)
_SPACED_OUT = re.compile(r"(?<=\b\w) (?=\w\b)")
_BEFORE_NUMBER = re.compile(r"(?<=[a-z]{3})(?=\d)")
_BARE_DECADE = re.compile(r"\b[5-9]0\b")
_STRETCHED = re.compile(r"([a-z])\1{2,}|([a-z])\2\b")
_OVERLONG = re.compile(r"([a-z])\1{2,}")
_ENDING = re.compile(rf"(?<=[a-z]{{{SHORTEST_STEM}}})(?:ing?|ed|al|ness|time|[yz])\b")


def respellings(text: str) -> list[str]:
    """Lowered text with symbols as words, each word as a known one, and stretched letters and endings cut.

    The closest come first.
    """
    spaced = _BEFORE_NUMBER.sub(" ", glossary.symbols_as_words(_SPACED_OUT.sub("", text)))
    plain = _BARE_DECADE.sub(r"\g<0>s", " ".join(dict.fromkeys(words(spaced))))
    short, stem = _STRETCHED.sub(r"\1\2", plain), _ENDING.sub("", plain)
    spellings = [plain, " ".join(map(_as_known, plain.split())), short, stem, _STRETCHED.sub(r"\1\2", stem)]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != text][:MOST_SPELLINGS]


def _as_known(word: str) -> str:
    """The usual word for slang, a stretched word or a typo, or the two words that were joined."""
    for form in (word, word.removesuffix("s"), *(_OVERLONG.sub(r"\1" * length, word) for length in (1, 2, 3))):
        if form in _KNOWN:
            return glossary.MEANINGS.get(form, form)
    for cut in range(len(word)):
        if {word[:cut], word[cut:]} <= _PARTS:
            return f"{_as_known(word[:cut])} {_as_known(word[cut:])}"
    near = process.extractOne(word, _KNOWN, scorer=fuzz.ratio, score_cutoff=CLOSE_SPELLING)
    return glossary.MEANINGS.get(near[0], near[0]) if near and len(word) >= SHORTEST_TYPO else word
