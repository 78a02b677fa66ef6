"""Deezer: similar artists and their best-known songs. No key is needed."""

from typing import Any, TypeVar

from msgspec import Struct

from bot.integrations.http import Endpoint, Http, RateLimited, Reply, Service, ServiceError, address, readable
from bot.integrations.music import Name, Track, length_ms
from bot.integrations.settings import ServiceSettings
from recommender.names import artist_key, song_key

Row = TypeVar("Row")

ARTISTS = Endpoint(Service("Deezer", gap_s=0.2), "similar artists")

QUOTA, NO_DATA = 4, 800
QUOTA_WINDOW_S = 5


class _Artist(Struct):
    id: int
    name: Name


class _Album(Struct):
    title: Name


class _Track(Struct):
    title: Name
    artist: _Artist
    album: _Album | None = None
    duration: int | None = None


class _Data(Struct):
    data: list[Any]


class Deezer:
    def __init__(self, http: Http, settings: ServiceSettings) -> None:
        self._http, self._url = http, settings.deezer_url

    async def artist_of(self, song: Track) -> int | None:
        """The id of the song's artist. Searching with the title tells namesakes apart."""
        found = await self._rows("search", _Track, q=f"{song.artist} {song.title}")
        theirs = [row for row in found if artist_key(row.artist.name) == artist_key(song.artist)]
        exact = [row for row in theirs if song_key(song.artist, row.title) == song_key(song.artist, song.title)]
        return (exact or theirs)[0].artist.id if theirs else None

    async def similar_artists(self, artist: int, count: int) -> list[int]:
        return [row.id for row in await self._rows(f"artist/{artist}/related", _Artist, limit=count)][:count]

    async def best_known(self, artist: int, count: int) -> list[Track]:
        rows = await self._rows(f"artist/{artist}/top", _Track, limit=count)
        return [
            Track(
                row.artist.name, row.title, row.album.title if row.album else None, None, length_ms(row.duration, 1000)
            )
            for row in rows[:count]
        ]

    async def _rows(self, path: str, shape: type[Row], **query: str | int) -> list[Row]:
        def read(reply: Reply) -> list[Row]:
            match reply.body:  # errors come with HTTP 200
                case {"error": {"code": int(code)}} if code == NO_DATA:
                    return []
                case {"error": {"code": int(code)}}:
                    raise RateLimited(QUOTA_WINDOW_S) if code == QUOTA else ServiceError(f"it reported error {code}")
            return readable(reply.as_a(_Data).data, shape)

        return await self._http.call(ARTISTS, address(self._url, path, **query), read)
