"""ListenBrainz: members' listens and songs' genres, and from its Labs host, ids and similar songs. No key is needed."""

from collections import Counter
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import quote

from msgspec import Struct, field

from bot.clock import DAY_S
from bot.integrations.http import Endpoint, Http, Reply, Service, address, readable
from bot.integrations.music import (
    Cursor,
    Mbid,
    Name,
    Scrobble,
    ScrobblePage,
    Seconds,
    Track,
    UnreadableAccount,
    length_ms,
)
from bot.integrations.settings import ServiceSettings
from bot.integrations.spotify_links import track_in
from recommender.names import song_key

Row = TypeVar("Row")

SERVICE, LABS = Service("ListenBrainz", gap_s=0.5), Service("ListenBrainz Labs", gap_s=1)
HISTORY, GENRES = Endpoint(SERVICE, "histories"), Endpoint(SERVICE, "genres")
RECORDINGS, SPOTIFY_IDS, SIMILAR = (Endpoint(LABS, use) for use in ("recordings", "Spotify ids", "similar songs"))

PAGE_SIZE, RECENT_PAGE_SIZE = 1000, 100
SEARCHED_S = 30 * DAY_S  # the least that one call looks back
UNKNOWN_USER = (
    "ListenBrainz has no user of that name. Use the name in your profile's address, listenbrainz.org/user/NAME."
)


class _Metadata(Struct):
    artist_name: Name
    track_name: Name
    release_name: Name | None = None
    additional_info: dict[str, Any] | None = None  # whatever the player chose to send


class _Listen(Struct):
    listened_at: Seconds
    track_metadata: _Metadata


class _Listens(Struct):
    listens: list[Any]
    oldest_listen_ts: int | None = None


class _History(Struct):
    payload: _Listens


class _Tag(Struct):
    tag: Name
    count: int = 1
    genre_mbid: str | None = None


class _Tags(Struct):
    artist: list[_Tag] = []
    recording: list[_Tag] = []


class _Tagged(Struct):
    tag: _Tags = field(default_factory=_Tags)


class _Recording(Struct):
    index: int
    recording_mbid: Mbid | None = None


class _SpotifyIds(Struct):
    artist_name: str
    track_name: str
    spotify_track_ids: list[str] | None = None


class _Similar(Struct):
    score: float
    recording_name: Name | None = None
    artist_credit_name: Name | None = None
    release_name: Name | None = None


class ListenBrainz:
    def __init__(self, http: Http, settings: ServiceSettings) -> None:
        self._http, self._settings = http, settings
        token = settings.listenbrainz_token
        self._headers = {"Authorization": f"Token {token.get_secret_value().strip()}"} if token else None

    async def history(self, user: str, after: int, place: Cursor) -> ScrobblePage:
        size = RECENT_PAGE_SIZE if place.before - after < DAY_S else PAGE_SIZE

        def read(reply: Reply) -> ScrobblePage:
            if reply.status == HTTPStatus.NOT_FOUND and isinstance(reply.body, dict):
                raise UnreadableAccount(UNKNOWN_USER)
            return _page(reply.as_a(_History).payload, after, place)

        # With `min_ts`, the page would be the oldest after it, so the lower bound is applied here.
        path = f"user/{quote(user, safe='')}/listens"
        url = address(self._settings.listenbrainz_url, path, max_ts=place.before, count=size)
        return await self._http.call(HISTORY, url, read, headers=self._headers)

    async def genres(self, recordings: Sequence[str]) -> dict[str, list[str]]:
        """The genres of each recording and its artists, most voted first."""
        url = address(self._settings.listenbrainz_url, "metadata/recording/")
        body = {"recording_mbids": recordings, "inc": "artist tag"}
        found = await self._http.call(GENRES, url, lambda reply: reply.as_a(dict[Mbid, _Tagged]), body, self._headers)
        return {mbid: _genres(row.tag) for mbid, row in found.items()}

    async def recordings(self, songs: Sequence[Track]) -> list[str | None]:
        """Each song's MusicBrainz recording id."""
        body = [{"artist_credit_name": song.artist, "recording_name": song.title} for song in songs]
        found = {row.index: row.recording_mbid for row in await self._lab(RECORDINGS, "acr-lookup", body, _Recording)}
        return [found.get(index) for index in range(len(songs))]

    async def spotify_ids(self, songs: Sequence[Track]) -> list[str | None]:
        body = [{"artist_name": one.artist, "release_name": one.album or "", "track_name": one.title} for one in songs]
        rows = await self._lab(SPOTIFY_IDS, "spotify-id-from-metadata", body, _SpotifyIds)
        found = {song_key(row.artist_name, row.track_name): ids[0] for row in rows if (ids := row.spotify_track_ids)}
        return [track_in(found.get(song_key(song.artist, song.title))) for song in songs]

    async def similar(self, recording: str, count: int) -> list[Track]:
        """Most alike first."""
        body = [{"recording_mbids": [recording], "algorithm": self._settings.listenbrainz_algorithm}]
        rows = sorted(await self._lab(SIMILAR, "similar-recordings", body, _Similar), key=lambda row: -row.score)
        return [Track(row.artist_credit_name or "", row.recording_name or "", row.release_name) for row in rows[:count]]

    async def _lab(self, endpoint: Endpoint, query: str, body: object, shape: type[Row]) -> list[Row]:
        url = address(self._settings.listenbrainz_labs_url, f"{query}/json")
        return await self._http.call(endpoint, url, lambda reply: readable(reply.as_a(list[Any]), shape), body)


def _page(found: _Listens, after: int, place: Cursor) -> ScrobblePage:
    listens = [Scrobble(row.listened_at, _track(row.track_metadata)) for row in readable(found.listens, _Listen)]
    if listens:
        # The last second is read again, as it may hold more. A short page is not the end: the search may have given up.
        before = min(min(listen.at for listen in listens) + 1, place.before - 1)
    elif found.oldest_listen_ts and found.oldest_listen_ts < place.before:
        before = place.before - SEARCHED_S
    else:
        before = after
    return ScrobblePage(
        [listen for listen in listens if listen.at >= after], Cursor(before) if before > after else None
    )


def _track(said: _Metadata) -> Track:
    more = said.additional_info or {}
    # Spotify's listens join their artists with commas, which would make one band of them.
    match more.get("artist_names"):
        case [str(first), *_] if first and said.artist_name.startswith(f"{first}, "):
            artist = first
        case _:
            artist = said.artist_name
    length = length_ms(more.get("duration_ms")) or length_ms(more.get("duration"), unit_ms=1000)
    return Track(artist, said.track_name, said.release_name, track_in(more.get("spotify_id")), length)


def _genres(tags: _Tags) -> list[str]:
    votes: Counter[str] = Counter()
    for tag in (*tags.recording, *tags.artist):
        if tag.genre_mbid and tag.count > 0:
            votes[tag.tag.lower()] += tag.count
    return [genre for genre, _ in votes.most_common()]
