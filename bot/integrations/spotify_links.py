"""Spotify's ids, and the links and URIs that hold them."""

import re
from urllib.parse import quote

SITE = "https://open.spotify.com"
ID = "[0-9A-Za-z]{22}"
TRACK = rf"(?:^\s*|spotify:track:|/track/)({ID})(?:[?#/]|\s*$)"  # polars reads this pattern too
PLAYLIST = rf"spotify(?::|\.com/)(?:[\w.-]+[:/]){{0,2}}playlist[:/]({ID})(?!\w)"
ARTIST = rf"spotify(?::|\.com/)(?:[\w-]+/)?artist[:/]({ID})(?!\w)"


def track_in(text: object) -> str | None:
    """The id in a track's link or URI, or the bare id."""
    found = re.search(TRACK, text) if isinstance(text, str) else None
    return found[1] if found else None


def playlist_in(text: str) -> str | None:
    found = re.search(PLAYLIST, text)
    return found[1] if found else None


def artist_in(text: str) -> str | None:
    found = re.search(ARTIST, text)
    return found[1] if found else None


def track_url(track: str) -> str:
    return f"{SITE}/track/{quote(track, safe='')}"


def playlist_url(playlist: str) -> str:
    return f"{SITE}/playlist/{playlist}"
