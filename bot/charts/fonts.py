"""Chooses fonts for names in any script, and romanises those that no installed font can draw."""

import functools
import re
import unicodedata

from anyascii import anyascii
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ft2font import FT2Font

BASE_FAMILY = "DejaVu Sans"  # comes with matplotlib; has Latin, Greek, Cyrillic, Arabic and Hebrew
BOLD = 700
# Fonts for other scripts and emoji, on Linux, macOS and Windows. Other fonts may draw boxes or colour bitmaps.
OTHER_FAMILIES = re.compile(
    "Noto Sans|Source Han Sans|WenQuanYi|Hiragino Sans|PingFang|Apple SD Gothic|Arial Unicode|Thonburi"
    "|Microsoft YaHei|Yu Gothic|Malgun Gothic|Nirmala UI|Leelawadee|Symbola"
)


def drawable(name: str, width: int) -> str:
    """The name in at most `width` letters' room, romanised where no font has its script. Empty if that cannot be.

    Emoji that no font has are dropped, or spelled out as in ":fire:" if the name has nothing else.
    """
    whole = " ".join(unicodedata.normalize("NFC", name).split())[: 4 * width]
    name = "".join(char for char in whole if _is_wording(char) or (_is_visible(char) and _family_of(char)))
    name = name.strip() or anyascii("".join(filter(_is_visible, whole))).replace("::", ": :")
    missing = [char for char in name if not _family_of(char)]
    if any(unicodedata.name(char, "").startswith("CJK") for char in missing):
        return ""  # an ideograph's reading depends on a language that the name does not give
    words = (word if all(map(_family_of, word)) else anyascii(word) for word in name.split())
    return _shortened(" ".join(words), width)


def families(text: str) -> list[str]:
    """The fonts that it takes to draw the text."""
    return list(dict.fromkeys([BASE_FAMILY, *filter(None, map(_family_of, text))]))


@functools.cache
def file_for(char: str, bold: bool) -> str:
    """The font file that draws the character."""
    family = _family_of(char) or BASE_FAMILY
    has_bold = any(font.name == family and font.weight == BOLD for font in fontManager.ttflist)
    return fontManager.findfont(FontProperties(family=[family], weight=BOLD if bold and has_bold else "normal"))


def _is_wording(char: str) -> bool:
    """Letters, numbers, punctuation and vowel signs, as opposed to emoji and invisible controls."""
    return unicodedata.category(char)[0] in "LNPM" and _is_visible(char)


def _is_visible(char: str) -> bool:
    return char.isprintable() and "VARIATION SELECTOR" not in unicodedata.name(char, "")


def _shortened(text: str, width: int) -> str:
    room = width
    for place, char in enumerate(text):
        room -= 2 if unicodedata.east_asian_width(char) in "WF" else 1
        if room < 0:
            return text[: place - 1].rstrip() + "…"
    return text


@functools.cache
def _family_of(char: str) -> str | None:
    return next((family for family, path in _fonts() if FT2Font(path).get_char_index(ord(char))), None)


@functools.cache
def _fonts() -> list[tuple[str, str]]:
    others = sorted({font.name for font in fontManager.ttflist if OTHER_FAMILIES.match(font.name)})
    return [(family, fontManager.findfont(FontProperties(family=[family]))) for family in (BASE_FAMILY, *others)]
