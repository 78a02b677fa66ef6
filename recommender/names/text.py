"""Normalises names and search queries for the index, more loosely than keys, and splits them into parts."""

import re
from dataclasses import dataclass

from recommender.names.keys import lowered, split_notes, without_credits, words

MAX_QUERY_LENGTH = 300  # characters; a video title has at most 100
MAX_RUN_LENGTH = 10  # words
ASIDE = 0.25  # the weight of a word in brackets, after a bar or in a guest credit

_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")  # Thai, Lao, kana, Han, Hangul
_OFTEN_UNTYPED = str.maketrans("ёάέήίόύώ", "еαεηιουω")
_DOLLAR = re.compile(r"(?<=[a-z])\$|\$(?=[a-z])")
_INITIALS = re.compile(r"(?<=\b[^\W\d])\.(?=[^\W\d]\b)")
_PACKAGING = re.compile(
    r"""\b(?:(?:official|offizielles|oficial)\s(?:(?:hd|4k|music|lyrics?|live|animated)\s)*(?:\w*v[ií]deo|audio|mv|visuali[sz]er)
        |(?:v[ií]deo|audio|clipe?|videoclipe?)\s(?:oficial|official|officiel|ufficiale|lyrics?)
        |(?:music|lyrics?|lyrical|full)\s(?:video|song)(?:\ssong)?|video\ssong
        |official|oficial|lyrics|lyrical|letra|visuali[sz]er|videoclip|m/?v|hd|hq|4k|1080p)\b""",
    re.VERBOSE,
)
_ASIDES = re.compile(r"[(\[【][^)\]】]*[)\]】]?|\b(?:feat|ft|featuring|prod)\b(?:(?!\s[-–—]\s)[^(\[|])*")
_BREAKS = re.compile(
    r"""\s[-–—~/]+|[-–—~]\s|[|/:()\[\]"“”【】「」•·]|\b(?:feat|ft|featuring|prod|video|song|audio)\b"""
)
_TRACK_LINK = re.compile(r"(?:open\.spotify\.com/(?:[\w-]+/)*track/|spotify:track:)([0-9A-Za-z]{22})\b")
_ANY_LINK = re.compile(r"https?://\S+|\bspotify:\w+:\S+")


def searchable(text: str) -> str:
    """Lowered text as plain words. In scripts written without spaces, each character is a word."""
    if not text.isascii():
        text = _UNSPACED.sub(r" \g<0> ", text).translate(_OFTEN_UNTYPED)
    if "$" in text:
        text = _DOLLAR.sub("s", text)
    if "." in text:
        text = _INITIALS.sub("", text)
    # "&" is typed as "and" or left out, and "Pt." is spelled out or not.
    return f" {' '.join(words(text))} ".replace(" and ", " ").replace(" pt ", " part ").strip() or text.replace(" ", "")


def without_spaces(text: str) -> str:
    """Without spaces, since "Ne-Yo" is typed as one word as often as two."""
    return text.replace(" ", "")


def title_parts(title: str) -> tuple[str, str, str]:
    """The main title, its version notes, and the words of its guest credits and remaster notes."""
    title = lowered(title)
    bare = without_credits(title)
    main, notes = split_notes(bare)
    main, notes = searchable(main), searchable(notes) if notes else ""
    if bare == title:
        return main, notes, ""
    kept = f"{main} {notes}".split()
    return main, notes, " ".join(word for word in searchable(title).split() if word not in kept)


def linked_track(text: str) -> str | None:
    """The id in a Spotify track link or URI."""
    link = _TRACK_LINK.search(text[:MAX_QUERY_LENGTH])
    return link[1] if link else None


@dataclass(frozen=True)
class SearchQuery:
    """What someone typed or pasted."""

    whole: str
    core: str  # without asides and packaging such as "Official Video"
    words: list[str]
    weights: list[float]  # how much it matters that each word is accounted for
    runs: dict[str, list[range]]  # each run of words, without spaces, and its positions
    pieces: set[str]  # the runs that stand alone between dashes, bars, brackets or quotes
    handles: list[str]  # such as "@foxglenofficial", without spaces

    @classmethod
    def read(cls, text: str) -> "SearchQuery":
        text = lowered(_ANY_LINK.sub(" ", text[:MAX_QUERY_LENGTH]))
        whole = searchable(text)
        unpacked = _PACKAGING.sub(" ", text)
        core = searchable(_ASIDES.sub(" ", unpacked)) or whole
        leading = set(searchable(_ASIDES.sub(" ", unpacked.partition("|")[0])).split() or whole.split())
        meant = set(searchable(unpacked).split())
        terms = whole.split()
        weights = [(len(word) + 1) * (1.0 if word in leading else ASIDE if word in meant else 0.01) for word in terms]
        runs: dict[str, list[range]] = {}
        for start in range(len(terms)):
            for end in range(start + 1, min(start + MAX_RUN_LENGTH, len(terms)) + 1):
                runs.setdefault("".join(terms[start:end]), []).append(range(start, end))
        pieces = {without_spaces(searchable(piece)) for piece in _BREAKS.split(unpacked)} - {""}
        handles = [without_spaces(searchable(word)) for word in text.split() if word.startswith("@")]
        return cls(whole, core, terms, weights, runs, pieces, handles)
