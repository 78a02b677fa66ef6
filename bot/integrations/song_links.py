"""The address of a song on each music service. It takes no call: it is a search, unless the Spotify id is known."""

from enum import StrEnum
from urllib.parse import quote

from bot.integrations.spotify_links import SITE, track_url


class MusicService(StrEnum):
    SPOTIFY = "spotify"
    APPLE_MUSIC = "apple-music"
    YOUTUBE_MUSIC = "youtube-music"
    DEEZER = "deezer"
    TIDAL = "tidal"

    @property
    def label(self) -> str:
        return _SERVICES[self][0]


_SERVICES = {  # the name, and what precedes the words of a search
    MusicService.SPOTIFY: ("Spotify", f"{SITE}/search/"),
    MusicService.APPLE_MUSIC: ("Apple Music", "https://music.apple.com/search?term="),
    MusicService.YOUTUBE_MUSIC: ("YouTube Music", "https://music.youtube.com/search?q="),
    MusicService.DEEZER: ("Deezer", "https://www.deezer.com/search/"),
    MusicService.TIDAL: ("Tidal", "https://listen.tidal.com/search?q="),
}


def song_url(service: MusicService, artist: str, title: str, spotify_id: str | None) -> str:
    if service is MusicService.SPOTIFY and spotify_id:
        return track_url(spotify_id)
    return _SERVICES[service][1] + quote(f"{artist} {title}", safe="")
