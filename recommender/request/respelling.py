"""Other ways to write a request that found nothing as it was typed."""

import re

from rapidfuzz import fuzz, process

from recommender.names.keys import words
from recommender.request.vocabulary import KNOWN_WORDS

MOST_SPELLINGS = 4
CLOSE_SPELLING = 85  # of 100
SHORTEST_TYPO = 6  # letters; shorter words are too often one letter from another
SHORTEST_STEM = 3

_EMOJI = {
    "love": "❤♡♥💕💖💗😍🥰",
    "breakup": "💔",
    "hype": "🔥⚡💯",
    "workout": "💪🏋",
    "running": "🏃",
    "party": "🎉🥳🍾🍻",
    "dance": "💃🕺🪩",
    "sleep": "😴💤🌙",
    "study": "📚",
    "happy": "😀😃😄😁😊🙂",
    "sad": "😢😭😞😔",
    "angry": "😡😠🤬",
    "chill": "😌😎",
    "summer": "☀🌞🏖🌴",
    "rainy day": "🌧☔",
    "road trip": "🚗🚙",
    "christmas": "🎄🎅",
    "halloween": "🎃👻",
    "rock": "🎸",
    "metal": "🤘",
    "country": "🤠",
    "jazz": "🎷",
}
_MEANINGS = str.maketrans({emoji: f" {word} " for word, all_of_them in _EMOJI.items() for emoji in all_of_them})
_SPACED_OUT = re.compile(r"(?<=\b\w) (?=\w\b)")
_BEFORE_NUMBER = re.compile(r"(?<=[a-z]{3})(?=\d)")
_STRETCHED = re.compile(r"([a-z])\1{2,}|([a-z])\2\b")
_ENDING = re.compile(rf"(?<=[a-z]{{{SHORTEST_STEM}}})(?:ing?|ed|al|ness|time|[yz])\b")


def respellings(text: str) -> list[str]:
    """Lowered text with emoji as words, typos mended, and stretched letters and endings cut. The closest first."""
    plain = " ".join(dict.fromkeys(words(_BEFORE_NUMBER.sub(" ", _SPACED_OUT.sub("", text).translate(_MEANINGS)))))
    short, stem = _STRETCHED.sub(r"\1\2", plain), _ENDING.sub("", plain)
    spellings = [plain, " ".join(map(_mended, plain.split())), short, stem, _STRETCHED.sub(r"\1\2", stem)]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != text][:MOST_SPELLINGS]


def _mended(word: str) -> str:
    near = process.extractOne(word, KNOWN_WORDS, scorer=fuzz.ratio, score_cutoff=CLOSE_SPELLING)
    return near[0] if near and len(word) >= SHORTEST_TYPO else word
