"""Exact keys that are equal when two spellings name one song. Fuzzy matching is only for search."""

import re
import unicodedata
from functools import lru_cache
from itertools import takewhile

# Latin letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_APOSTROPHES = "'’‘`ʼʻ"

_GUEST = re.compile(
    r"""\s?[(\[]\s*(?:feat|ft|featuring|prod|produced\sby)\b[^)\]]*[)\]]?
      | \s?[(\[]\s*with\s(?!(?:you|u|me|us|her|him|it|my|your|a|love|strings|orchestra|intro)\b)[^)\]]*[)\]]
      | (?<=[^\d\s])\s(?:feat\.|ft\.|featuring\s)(?:(?!\s-\s)[^()\[\]])+""",
    re.VERBOSE,
)
_OTHER_ARTISTS = re.compile(r";|\s(?:feat|ft)\s(?=\w)(?<!\d\sft\s)")
_NOTES = re.compile(r"(?<=\S)(?:\s[-–—]\s|\s?[(\[])")
_GUEST_WORD = re.compile("feat|ft|prod|with")  # most titles have none, and this is far quicker to look for
_REMASTER = re.compile(
    r"""(?:(?<=-\s)\d{4}\s-\s|\b\d{4}\s)?(?:digital(?:ly)?\s|versi[oó]n\s)?
        \bre-?master\w*(?:\sversion)?(?:\s(?:in\s)?\d{4}\b)?(?:\sversion)?""",
    re.VERBOSE,
)
_VERSION_WORDS = re.compile(
    r"""\b(?:\w*mix(?:ed)?|rmx|edit|version|versi[oó]n|vers[aã]o|ver|live|vivo|directo|acoustic|ac[uú]stic[oa]|unplugged
        |instrumental|demo|mono|stereo|sped|slowed|reverb|nightcore|stripped|extended|bonus|deluxe|explicit|clean|radio
        |single|singles|sessions?|recorded|take|karaoke|cover|rework|dub|vip|flip|bootleg|original|from|soundtrack
        |edition|anniversary|reissue|expanded)\b""",
    re.VERBOSE,
)
_PART_WORDS = re.compile(
    r"""\b(?:part|parte|partie|pts?|teil|no|nr|op|vol|volume|act|scene|chapter|season|episode|movement|variation
        |intro|outro|interlude|prelude|reprise|continued|sequel)\b | ^\W*(?:\d{1,3}|[ivx]+)(?:\.|\W*$) | :\s""",
    re.VERBOSE,
)
_GENERAL_TITLES = {"untitled", "intro", "outro", "interlude", "skit", "theme", "main theme", "main title"}
_SHARP = re.compile(r"(?<=\b[a-g])[#♯]")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_GAP = re.compile(r" (?!(?<=\d )\d)")  # a gap between digits counts: "2.0" is not "20"


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = self._fold(chr(code))
        return folded

    @staticmethod
    def _fold(character: str) -> str:
        category, name = unicodedata.category(character), unicodedata.name(character, "")
        loose_accent = "\u0300" <= character <= "\u036f"
        if character in _APOSTROPHES or loose_accent or category == "Cf" or name.startswith("VARIATION"):
            return ""
        if character == "&":
            return " and "
        if name.startswith("LATIN"):
            letter = unicodedata.normalize("NFD", character)[0]
            return _PLAIN_LETTERS.get(letter, letter)
        return character if category[0] in "LNM" else " "


_FOLDING = _Folding()


def lowered(text: str) -> str:
    """The text in one case and one Unicode form, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def words(text: str) -> list[str]:
    """The words of lowered text, without punctuation or Latin accents. A name of symbols alone is one word."""
    return text.translate(_FOLDING).split() or ["".join(text.split())]


def split_notes(title: str) -> tuple[str, str]:
    """A lowered title as its main part and whatever follows in brackets or after a dash."""
    start = _NOTES.search(title)
    return (title[: start.start()], title[start.start() :]) if start else (title, "")


def without_credits(title: str) -> str:
    """A lowered title without guest credits and remaster notes."""
    if _GUEST_WORD.search(title):
        title = _GUEST.sub("", title).strip() or title
    main, notes = split_notes(title)
    if "master" in notes:
        notes = _REMASTER.sub("", notes)
    return main + notes.rstrip(" -–—()[]")


def _key(text: str) -> str:
    if "#" in text or "♯" in text:
        text = _SHARP.sub(" sharp", text)
    if "," in text:
        text = _THOUSANDS.sub("", text)
    return _GAP.sub("", " ".join(words(text)))


@lru_cache(maxsize=1 << 16)
def artist_key(artist: str) -> str:
    """The first credited artist, whatever the case, Latin accents and punctuation. Bands with & or , stay whole."""
    name = lowered(artist)
    return _key(_OTHER_ARTISTS.split(_GUEST.sub("", name), maxsplit=1)[0].strip() or name)


def song_key(artist: str, title: str) -> str:
    """Equal for spellings of one recording. Remixes and live versions have keys of their own."""
    return artist_key(artist) + title_key(title)


def version_key(artist: str, title: str) -> str:
    """Equal for all versions of one song by one artist: live, remixed, subtitled. Parts and movements stay apart."""
    return artist_key(artist) + title_keys(title)[1]


def edition_key(artist: str, title: str) -> str:
    """Like `version_key`, but a subtitle counts, as it does between "Foxglen (Blue)" and "Foxglen (Green)"."""
    return f"{artist_key(artist)}|{_key(' '.join(_before_version(without_credits(lowered(title)))))}"


def title_key(title: str) -> str:
    """What follows the artist's key in `song_key`."""
    return f"|{_key(without_credits(lowered(title)))}"


def title_keys(title: str) -> tuple[str, str]:
    """What follows the artist's key in `song_key` and in `version_key`, which for most titles is the same."""
    bare = without_credits(lowered(title))
    main, *notes = _before_version(bare)
    is_general = main in _GENERAL_TITLES
    for note in notes:
        if is_general or _PART_WORDS.search(note):
            main += f" {note}"
    strict = f"|{_key(bare)}"
    return strict, strict if main == bare else f"|{_key(main)}"


def _before_version(bare: str) -> list[str]:
    """A title's main part, and its notes up to the first that names a version."""
    main, *notes = _NOTES.split(bare)
    return [main, *takewhile(lambda note: not _VERSION_WORDS.search(note), notes)]
