"""ListenBrainz Labs: MusicBrainz and Spotify ids by name, and similar songs and artists. No key is needed."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct

from bot.integrations.http import Endpoint, Http, Service, address, rows_of
from bot.integrations.music import ListedArtist, ListedSong, Mbid, Name, NamedSong, Recording
from bot.integrations.settings import ServiceSettings
from bot.integrations.spellings import credits_of, plain_title
from bot.integrations.spotify_links import track_in

Row = TypeVar("Row")

SERVICE = Service("ListenBrainz Labs", gap_s=1)
RECORDINGS, SPOTIFY_IDS, SIMILAR_SONGS, SIMILAR_ARTISTS = (
    Endpoint(SERVICE, purpose) for purpose in ("recordings", "Spotify ids", "similar songs", "similar artists")
)

NAMES_A_CALL = 250
SEEDS_A_CALL = 50


class _Recording(Struct):
    index: int
    recording_mbid: Mbid | None = None
    artist_mbids: list[Mbid] | None = None


class _SpotifyIds(Struct):
    artist_name: str
    track_name: str
    spotify_track_ids: list[str] | None = None


class _SimilarSong(Struct):
    score: float
    reference_mbid: Mbid | None = None
    recording_mbid: Mbid | None = None
    recording_name: Name | None = None
    artist_credit_name: Name | None = None
    release_name: Name | None = None


class _SimilarArtist(Struct):
    score: float
    name: Name


class Labs:
    def __init__(self, http: Http, settings: ServiceSettings) -> None:
        self._http, self._settings = http, settings

    async def recordings(self, songs: Sequence[NamedSong]) -> dict[NamedSong, Recording]:
        """The songs that MusicBrainz has. It matches the letters of the whole credit, so each likely one is tried."""
        tries = [(song, credit) for song in songs for credit in credits_of(song)]
        body = [{"artist_credit_name": credit, "recording_name": plain_title(song)} for song, credit in tries]
        found: dict[NamedSong, Recording] = {}
        for row in sorted(await self._rows(RECORDINGS, "acr-lookup", body, _Recording), key=lambda row: row.index):
            if row.recording_mbid and 0 <= row.index < len(tries):
                artist = row.artist_mbids[0] if row.artist_mbids else None
                found.setdefault(tries[row.index][0], Recording(row.recording_mbid, artist))
        return found

    async def spotify_ids(self, songs: Sequence[NamedSong]) -> dict[NamedSong, str]:
        """Spotify lists guests among the artists and keeps them in the title too."""
        tries = [(song, credit) for song in songs for credit in credits_of(song, joined_by=(", ",))]
        body = [
            {"artist_name": credit, "release_name": song.album or "", "track_name": song.title}
            for song, credit in tries
        ]
        rows = await self._rows(SPOTIFY_IDS, "spotify-id-from-metadata", body, _SpotifyIds)
        ids = {(row.artist_name, row.track_name): row.spotify_track_ids[0] for row in rows if row.spotify_track_ids}
        return {song: track for song, credit in reversed(tries) if (track := track_in(ids.get((credit, song.title))))}

    async def similar_songs(self, recordings: Sequence[str]) -> dict[str, list[ListedSong]]:
        """Each recording's similar songs, most alike first. One that is left out must be asked about again."""
        body = [{"recording_mbids": recordings, "algorithm": self._settings.listenbrainz_algorithm}]
        rows = await self._rows(SIMILAR_SONGS, "similar-recordings", body, _SimilarSong)
        return {
            seed: [
                ListedSong(row.artist_credit_name, row.recording_name, row.release_name, recording=row.recording_mbid)
                for row in sorted(its, key=lambda row: -row.score)
                if row.artist_credit_name and row.recording_name
            ]
            for seed, its in _by_seed(rows, recordings).items()
        }

    async def similar_artists(self, artist_mbid: str) -> list[ListedArtist]:
        """Most alike first."""
        body = [{"artist_mbids": [artist_mbid], "algorithm": self._settings.listenbrainz_artist_algorithm}]
        rows = await self._rows(SIMILAR_ARTISTS, "similar-artists", body, _SimilarArtist)
        return [ListedArtist(row.name) for row in sorted(rows, key=lambda row: -row.score)]

    async def _rows(self, endpoint: Endpoint, query: str, body: object, shape: type[Row]) -> list[Row]:
        url = address(self._settings.listenbrainz_labs_url, f"{query}/json")
        return await self._http.call(endpoint, url, rows_of(shape), body)


def _by_seed(rows: list[_SimilarSong], seeds: Sequence[str]) -> dict[str, list[_SimilarSong]]:
    """Split a reply, whose rows come in one run for each seed.

    A song that is similar to several seeds is in each of their runs, but every copy carries the last of those seeds
    as its reference. So an earlier copy is given to the seed of the row after it.
    """
    if len(seeds) == 1:
        return {seeds[0]: rows}
    runs: dict[str | None, dict[str | None, _SimilarSong]] = {}
    labels, seed = set(), None
    for row in reversed(rows):
        if (label := (row.recording_mbid, row.reference_mbid)) not in labels:
            seed = row.reference_mbid
        labels.add(label)
        runs.setdefault(seed, {}).setdefault(row.recording_mbid, row)
    found = {seed: list(runs.get(seed, {}).values())[::-1] for seed in seeds}
    if len(labels) < len(rows) and any(found.values()):  # an empty run may have been nothing but such copies
        return {seed: run for seed, run in found.items() if run}
    return found
