"""Deezer: search, related artists, best-known songs, albums and public playlists. No key is needed."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any, TypeVar

from msgspec import Struct

from bot.integrations.http import Endpoint, Http, RateLimited, Reply, Service, ServiceError, address, readable
from bot.integrations.music import ListedAlbum, ListedArtist, ListedPlaylist, ListedSong, Name, length_ms
from bot.integrations.settings import ServiceSettings

Row = TypeVar("Row")

SERVICE = Service("Deezer", gap_s=0.2, burst=22)  # it allows 50 calls in any 5 seconds
SEARCH, ARTISTS, PLAYLISTS, ALBUMS = (
    Endpoint(SERVICE, purpose) for purpose in ("search", "artists", "playlists", "albums")
)

QUOTA, QUOTA_WINDOW_S = 4, 5
NOTHING_THERE = (200, 500, 600, 800)  # a private playlist, a bad parameter, a bad query, no data
LONGEST_PAGE = 100
HIGHEST_RANK = 1_000_000
EDITED = 3  # the clean edit of an explicit song; a link by name would play the original


class _Artist(Struct):
    id: int
    name: Name
    nb_fan: int | None = None


class _Genre(Struct):
    name: Name


class _Genres(Struct):
    data: list[_Genre] = []


class _Album(Struct):
    title: Name
    id: int | None = None
    cover_big: Name | None = None
    release_date: str | None = None
    record_type: Name | None = None
    genres: _Genres | None = None


class _Track(Struct):
    title: Name
    artist: _Artist
    album: _Album | None = None
    duration: int | None = None
    rank: int | None = None
    explicit_lyrics: bool | None = None
    explicit_content_lyrics: int | None = None


class _Playlist(Struct):
    id: int
    title: Name
    nb_tracks: int | None = None


class _Page(Struct):
    data: list[Any]
    next: str | None = None


class Deezer:
    def __init__(self, http: Http, settings: ServiceSettings) -> None:
        self._http, self._url = http, settings.deezer_url

    async def search_songs(self, text: str, count: int) -> list[ListedSong]:
        return _songs(await self._rows(SEARCH, "search", _Track, count, q=text))

    async def search_artists(self, text: str, count: int) -> list[ListedArtist]:
        return _artists(await self._rows(SEARCH, "search/artist", _Artist, count, q=text))

    async def search_playlists(self, text: str, count: int) -> list[ListedPlaylist]:
        return _playlists(await self._rows(PLAYLISTS, "search/playlist", _Playlist, count, q=text))

    async def related_artists(self, artist: int, count: int) -> list[ListedArtist]:
        return _artists(await self._rows(ARTISTS, f"artist/{artist}/related", _Artist, count))

    async def top_songs(self, artist: int, count: int) -> list[ListedSong]:
        """The best known first. In some regions the list is empty for every artist."""
        return _songs(await self._rows(ARTISTS, f"artist/{artist}/top", _Track, count))

    async def artist_playlists(self, artist: int, count: int) -> list[ListedPlaylist]:
        return _playlists(await self._rows(PLAYLISTS, f"artist/{artist}/playlists", _Playlist, count))

    async def playlist_songs(self, playlist: int, count: int) -> list[ListedSong]:
        return _songs(await self._rows(PLAYLISTS, f"playlist/{playlist}/tracks", _Track, count))

    async def artist_albums(self, artist: int, count: int) -> list[ListedAlbum]:
        """The newest first, among the first `count` that Deezer lists."""
        albums = map(_album, await self._rows(ALBUMS, f"artist/{artist}/albums", _Album, count))
        return sorted(albums, key=lambda album: album.released or date.min, reverse=True)

    async def album(self, album: int) -> ListedAlbum | None:
        return await self._get(ALBUMS, f"album/{album}", lambda reply: _album(reply.as_a(_Album)))

    async def _rows(self, endpoint: Endpoint, path: str, shape: type[Row], count: int, **query: str) -> list[Row]:
        """The first `count` rows of a list, which takes a call for each 100."""

        def read(reply: Reply) -> tuple[list[Row], bool]:
            page = reply.as_a(_Page)
            return readable(page.data, shape), bool(page.next)

        found: list[Row] = []
        for index in range(0, count, LONGEST_PAGE):
            limit = min(count - index, LONGEST_PAGE)
            rows, more = await self._get(endpoint, path, read, index=index, limit=limit, **query) or ([], False)
            found += rows
            if not more:
                break
        return found[:count]

    async def _get(self, endpoint: Endpoint, path: str, read: Callable[[Reply], Row], **query: str | int) -> Row | None:
        def read_or_raise(reply: Reply) -> Row | None:
            match reply.body:  # errors come with HTTP 200
                case {"error": {"code": int(code)}} if code in NOTHING_THERE:
                    return None
                case {"error": {"code": int(code)}}:
                    raise RateLimited(QUOTA_WINDOW_S) if code == QUOTA else ServiceError(f"it reported error {code}")
            return read(reply)

        return await self._http.call(endpoint, address(self._url, path, **query), read_or_raise)


def _songs(rows: list[_Track]) -> list[ListedSong]:
    return [
        ListedSong(
            row.artist.name,
            row.title,
            album=row.album.title if row.album else None,
            duration_ms=length_ms(row.duration, 1000),
            popularity=None if row.rank is None else min(max(row.rank / HIGHEST_RANK, 0), 1),
            cover=row.album.cover_big or None if row.album else None,
            deezer_artist=row.artist.id,
            deezer_album=row.album.id if row.album else None,
            explicit=row.explicit_content_lyrics == EDITED or row.explicit_lyrics,
        )
        for row in rows
        if row.artist.name.strip() and row.title.strip()
    ]


def _artists(rows: list[_Artist]) -> list[ListedArtist]:
    return [ListedArtist(row.name, row.nb_fan, row.id) for row in rows if row.name.strip()]


def _playlists(rows: list[_Playlist]) -> list[ListedPlaylist]:
    return [ListedPlaylist(row.id, row.title, row.nb_tracks) for row in rows]


def _album(row: _Album) -> ListedAlbum:
    released = None
    with suppress(ValueError):  # an unknown date is 0000-00-00
        released = date.fromisoformat(row.release_date or "")
    genres = tuple(genre.name.lower() for genre in row.genres.data) if row.genres else ()
    return ListedAlbum(row.title, released, row.record_type, row.cover_big or None, genres)
