"""ReccoBeats: audio features by Spotify id. No key is needed."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from bot.clients.http import Endpoint, Http, Reply, Service, address, readable
from bot.clients.music import spotify_id_in
from bot.clients.settings import ServiceSettings

FEATURES = Endpoint(Service("ReccoBeats", gap_s=1), "audio features")

BATCH = 40
SHARES = ("danceability", "energy", "speechiness", "acousticness", "instrumentalness", "liveness", "valence")
POSSIBLE = {**dict.fromkeys(SHARES, (0, 1)), "loudness": (-60, 5), "tempo": (1, 300)}


class _Content(Struct):
    content: list[Any]


class ReccoBeats:
    def __init__(self, http: Http, settings: ServiceSettings) -> None:
        self._http, self._url = http, settings.reccobeats_url

    async def features(self, spotify_ids: Sequence[str]) -> dict[str, dict[str, float]]:
        """The possible values of the tracks that it knows, of at most `BATCH`."""
        return await self._http.call(FEATURES, address(self._url, "audio-features", ids=",".join(spotify_ids)), _read)


def _read(reply: Reply) -> dict[str, dict[str, float]]:
    rows = readable(reply.as_a(_Content).content, dict[str, Any])
    return {track: _possible(row) for row in rows if (track := spotify_id_in(row.get("href")))}


def _possible(row: dict[str, Any]) -> dict[str, float]:
    return {
        name: float(value)
        for name, (low, high) in POSSIBLE.items()
        if isinstance(value := row.get(name), int | float) and low <= value <= high
    }
