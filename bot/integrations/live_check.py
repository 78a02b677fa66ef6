"""Asking every endpoint about a famous song, to see whether the real services answer as the clients expect."""

import time
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import TypeVar

from bot.app import App
from bot.integrations.clients import Clients, ServiceUnavailable, connect
from bot.integrations.music import NamedSong

Answer = TypeVar("Answer")

SONG = NamedSong("Radiohead", "Creep", "Pablo Honey")
GENRE = "rock"
ARTIST_ID = "4Z8W4fKeB5YxbusRsdQVPb"  # Radiohead, on Spotify


@dataclass(frozen=True)
class Probe:
    name: str
    worked: bool | None  # None if it could not be tried
    detail: str


async def probe_all(app: App) -> list[Probe]:
    """Nothing is cached, and nothing of any member's is sent."""
    async with connect(app, urgent=True, ignore_faults=True) as clients:
        prober = _Prober(clients)
        for service in (prober.deezer, prober.listenbrainz, prober.lastfm):
            await service()
    return prober.probes


class _Prober:
    """Each id comes from an earlier reply, so a call whose id was not found cannot be tried."""

    def __init__(self, clients: Clients) -> None:
        self.probes: list[Probe] = []
        self._clients = clients

    async def deezer(self) -> None:
        deezer = self._clients.deezer
        songs = await self._try("Deezer /search", deezer.search_songs(f"{SONG.artist} {SONG.title}", 5))
        await self._try("Deezer /search/artist", deezer.search_artists(SONG.artist, 5))
        song = next((song for song in songs or () if song.artist == SONG.artist), None)
        artist, album = (song.deezer_artist, song.deezer_album) if song else (None, None)
        for path, call in (
            ("related", deezer.related_artists),
            ("top", deezer.top_songs),
            ("playlists", deezer.artist_playlists),
            ("albums", deezer.artist_albums),
        ):
            await self._try(f"Deezer /artist/ID/{path}", None if artist is None else call(artist, 5))
        await self._try("Deezer /album/ID", None if album is None else deezer.album(album))
        playlists = await self._try("Deezer /search/playlist", deezer.search_playlists(GENRE, 5))
        listed = deezer.playlist_songs(playlists[0].deezer_id, 5) if playlists else None
        await self._try("Deezer /playlist/ID/tracks", listed)

    async def listenbrainz(self) -> None:
        main, labs, reccobeats = self._clients.listenbrainz, self._clients.labs, self._clients.reccobeats
        recordings = await self._try("ListenBrainz Labs acr-lookup", labs.recordings([SONG]))
        mbid, artist = recordings[SONG] if recordings else (None, None)
        await self._try("ListenBrainz /metadata/recording", main.facts([mbid]) if mbid else None)
        await self._try("ListenBrainz Labs similar-recordings", labs.similar_songs([mbid]) if mbid else None)
        await self._try("ListenBrainz /popularity/recording", main.listeners([mbid]) if mbid else None)
        await self._try("ListenBrainz Labs similar-artists", labs.similar_artists(artist) if artist else None)
        await self._try("ListenBrainz /lb-radio/tags", main.tagged([GENRE], 5))
        ids = await self._try("ListenBrainz Labs spotify-id-from-metadata", labs.spotify_ids([SONG]))
        await self._try("ReccoBeats /audio-features", reccobeats.features([ids[SONG]]) if ids else None)
        await self._try("ReccoBeats /track", reccobeats.tracks([ids[SONG]]) if ids else None)
        await self._try("ReccoBeats /artist", reccobeats.artists([ARTIST_ID]))

    async def lastfm(self) -> None:
        lastfm = self._clients.lastfm
        if lastfm.has_key:
            await self._try("Last.fm artist.getTopTags", lastfm.genres(SONG.artist))
            await self._try("Last.fm track.getSimilar", lastfm.similar(SONG, 5))

    async def _try(self, name: str, call: Awaitable[Answer] | None) -> Answer | None:
        if call is None:
            self.probes.append(Probe(name, None, "Not tried: it needs an id that an earlier call did not give."))
            return None
        began = time.monotonic()
        try:
            answer = await call
        except ServiceUnavailable as refusal:
            self.probes.append(Probe(name, False, f"Failed: {refusal.fault}."))
            return None
        first = _first(answer)
        found = f"Read {_summary(first)}." if first else "The reply was read, but it was empty."
        self.probes.append(Probe(name, bool(first), f"{time.monotonic() - began:.1f} s. {found}"))
        return answer


def _first(answer: object) -> object:
    """The first record in an answer."""
    if isinstance(answer, dict) and len(answer) == 1:
        return _first(*answer.values())
    return next(iter(answer), None) if isinstance(answer, list) else answer


def _summary(record: object) -> str:
    values = record.items() if isinstance(record, dict) else record if isinstance(record, tuple) else [record]
    shown = (str(value).partition("://")[0] for value in values if value not in (None, ()))  # and no address
    return ", ".join(shown)[:160]
