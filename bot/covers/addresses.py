"""Where covers are, and which addresses are trusted."""

import re
from collections.abc import Iterable

from yarl import URL

from bot.catalog.sql.songs import Song
from bot.integrations.settings import ServiceSettings
from bot.integrations.song_links import MusicService

PICTURE_DOMAINS = ("dzcdn.net", "coverartarchive.org", "archive.org")  # the Cover Art Archive redirects to the last
# A reference may come from a member's file, so it is only ever an id.
SPOTIFY = re.compile(r"spotify:([0-9A-Za-z]{1,64})")
ARCHIVE = re.compile(r"caa:([0-9a-f-]{36})")


def beside(songs: Iterable[Song]) -> str | None:
    """The first cover among a card's songs, as an address for Discord to show. Nothing is fetched.

    Spotify wants its covers unaltered and with a link back, so one is used only where the song's link leads there.
    """
    for song in songs:
        if (spotify := SPOTIFY.fullmatch(song.cover or "")) and song.service is MusicService.SPOTIFY:
            return f"https://i.scdn.co/image/{spotify[1]}"
        if address := in_archive(song.cover):
            return address
    return None


def in_archive(reference: str | None) -> str | None:
    if release := ARCHIVE.fullmatch(reference or ""):
        return f"{str(ServiceSettings.load().cover_art_url).rstrip('/')}/release/{release[1]}/front-500"
    return None


def is_trusted(address: str, settings: ServiceSettings) -> bool:
    """Whether it is on a service's own picture host, or on the host that the operator set for that service."""
    try:
        url = URL(address)
        host = url.host or ""
    except ValueError:
        return False
    if any((url.scheme, host) == (own.scheme, own.host) for own in (settings.deezer_url, settings.cover_art_url)):
        return True
    return url.scheme == "https" and url.port == 443 and any(f".{host}".endswith(f".{own}") for own in PICTURE_DOMAINS)
