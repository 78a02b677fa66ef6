"""What outside services know of music: fetched when it is needed, and cached apart from members' data."""

from bot.catalog.world.fetcher import DISCOVER_S, REQUEST_S, Fetcher, fetching
from bot.catalog.world.finding import albums, cover, find_artists, find_songs, top_songs
from bot.catalog.world.gathering import gather, gather_for

__all__ = [
    "DISCOVER_S",
    "REQUEST_S",
    "Fetcher",
    "albums",
    "cover",
    "fetching",
    "find_artists",
    "find_songs",
    "gather",
    "gather_for",
    "top_songs",
]
