"""What file names and video names have in common: "Artist - Title", and the notes that follow a title."""

import re
import unicodedata

# polars reads these patterns too.
DASH = re.compile(r"\s[-–—−]{1,2}\s")  # a bare hyphen belongs to its name: Jay-Z, Zig-Zag
VIDEO_NOTE = re.compile(
    r"(?i)\s*[(\[](?:(?:official|music|lyrics?|video|audio|visuali[sz]er|clip|officiel|oficial|hd|hq|4k|m/?v)\s*)+[)\]]"
)
# What follows the dash in "Salt - 2011 Remaster", which names no artist.
VERSION_NOTE = re.compile(
    r"(?i)^(?:(?:\d{4} )?(?:digital )?remaster(?:ed)?(?: \d{4})?(?: version)?|live(?: (?:at|from) .*)?|acoustic|demo"
    r"|instrumental|mono|stereo|slowed.*|sped up|single|ep|deluxe.*|bonus track"
    r"|[^-(\[]* (?:edit|version|edition|remix|mix))$"
)


def squashed(name: str) -> str:
    """Its letters and digits in lower case, for comparing with a file's or channel's name, which loses the rest."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
