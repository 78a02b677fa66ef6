"""ReccoBeats: audio features and names by Spotify id. No key is needed."""

from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec import Struct

from bot.integrations.http import Endpoint, Http, Service, address, readable
from bot.integrations.music import Name, NamedSong, length_ms
from bot.integrations.settings import ServiceSettings
from bot.integrations.spotify_links import artist_in, track_in

Row = TypeVar("Row")

SERVICE = Service("ReccoBeats", gap_s=1)
FEATURES, TRACKS = Endpoint(SERVICE, "audio features"), Endpoint(SERVICE, "tracks")
ARTISTS = Endpoint(SERVICE, "artists")

BATCH = 40


class _Content(Struct):
    content: list[Any]


class _Artist(Struct):
    name: Name
    href: str | None = None


class _Track(Struct, rename="camel"):
    href: str
    track_title: Name
    artists: list[_Artist]
    duration_ms: int | None = None


class ReccoBeats:
    def __init__(self, http: Http, settings: ServiceSettings) -> None:
        self._http, self._url = http, settings.reccobeats_url

    async def features(self, spotify_ids: Sequence[str]) -> dict[str, dict[str, float]]:
        """The features of the tracks that it knows, of at most `BATCH`."""
        rows = await self._rows(FEATURES, "audio-features", spotify_ids, dict[str, Any])
        return {track: _numbers(row) for row in rows if (track := track_in(row.get("href")))}

    async def tracks(self, spotify_ids: Sequence[str]) -> dict[str, NamedSong]:
        """The names of the tracks that it knows, of at most `BATCH`."""
        found = [
            NamedSong(credit, row.track_title, None, track_in(row.href), length_ms(row.duration_ms))
            for row in await self._rows(TRACKS, "track", spotify_ids, _Track)
            if (credit := "; ".join(artist.name for artist in row.artists))
        ]
        return {track.spotify_id: track for track in found if track.spotify_id and track.named}

    async def artists(self, spotify_ids: Sequence[str]) -> dict[str, str]:
        """The names of the artists that it knows, of at most `BATCH`."""
        rows = await self._rows(ARTISTS, "artist", spotify_ids, _Artist)
        return {artist: row.name for row in rows if row.name and (artist := artist_in(row.href or ""))}

    async def _rows(self, endpoint: Endpoint, path: str, spotify_ids: Sequence[str], shape: type[Row]) -> list[Row]:
        url = address(self._url, path, ids=",".join(spotify_ids))
        return await self._http.call(endpoint, url, lambda reply: readable(reply.as_a(_Content).content, shape))


def _numbers(row: dict[str, Any]) -> dict[str, float]:
    return {name: float(value) for name, value in row.items() if isinstance(value, int | float)}
