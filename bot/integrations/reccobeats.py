"""ReccoBeats: audio features by Spotify id. No key is needed."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from bot.integrations.http import Endpoint, Http, Reply, Service, address, readable
from bot.integrations.settings import ServiceSettings
from bot.integrations.spotify_links import track_in

FEATURES = Endpoint(Service("ReccoBeats", gap_s=1), "audio features")

BATCH = 40


class _Content(Struct):
    content: list[Any]


class ReccoBeats:
    def __init__(self, http: Http, settings: ServiceSettings) -> None:
        self._http, self._url = http, settings.reccobeats_url

    async def features(self, spotify_ids: Sequence[str]) -> dict[str, dict[str, float]]:
        """The features of the tracks that it knows, of at most `BATCH`."""
        return await self._http.call(FEATURES, address(self._url, "audio-features", ids=",".join(spotify_ids)), _read)


def _read(reply: Reply) -> dict[str, dict[str, float]]:
    rows = readable(reply.as_a(_Content).content, dict[str, Any])
    return {track: _numbers(row) for row in rows if (track := track_in(row.get("href")))}


def _numbers(row: dict[str, Any]) -> dict[str, float]:
    return {name: float(value) for name, value in row.items() if isinstance(value, int | float)}
