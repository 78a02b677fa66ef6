"""ListenBrainz: members' listens, and songs' genres, years and listeners. No key is needed."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import quote

from msgspec import Meta, Struct

from bot.clock import DAY_S
from bot.integrations.http import Endpoint, Http, Reply, Service, address, readable, rows_of
from bot.integrations.music import (
    Cursor,
    Mbid,
    Name,
    NamedSong,
    RecordingFacts,
    Scrobble,
    ScrobblePage,
    Seconds,
    UnreadableAccount,
    length_ms,
)
from bot.integrations.settings import ServiceSettings
from bot.integrations.spotify_links import track_in

SERVICE = Service("ListenBrainz", gap_s=1)
HISTORY, FACTS, LISTENERS, TAGGED = (
    Endpoint(SERVICE, purpose) for purpose in ("histories", "genres and years", "popularity", "songs of a genre")
)
PLAYING = Endpoint(SERVICE, "now playing")

BATCH = 1000
MOST_GENRES = 10
POPULAR_FROM = 60  # of 100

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


class _Playing(Struct):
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


class _Named(Struct):
    name: Name | None = None
    length: int | None = None
    year: Annotated[int, Meta(ge=-9999, le=9999)] | None = None
    caa_release_mbid: Mbid | None = None


class _Described(Struct):
    recording: _Named | None = None
    artist: _Named | None = None
    release: _Named | None = None
    tag: _Tags | None = None


class _Counted(Struct):
    recording_mbid: Mbid
    total_user_count: int | None = None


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

    async def playing(self, user: str) -> NamedSong | None:
        def read(reply: Reply) -> NamedSong | None:
            if reply.status == HTTPStatus.NOT_FOUND:
                return None
            rows = readable(reply.as_a(_History).payload.listens, _Playing)
            return _track(rows[0].track_metadata) if rows else None

        url = address(self._settings.listenbrainz_url, f"user/{quote(user, safe='')}/playing-now")
        return await self._http.call(PLAYING, url, read, headers=self._headers)

    async def facts(self, recordings: Sequence[str]) -> dict[str, RecordingFacts]:
        """What it knows of at most `BATCH` recordings."""
        url = address(self._settings.listenbrainz_url, "metadata/recording/")
        body = {"recording_mbids": recordings, "inc": "artist tag release"}

        def read(reply: Reply) -> dict[str, RecordingFacts]:
            rows = readable(list(reply.as_a(dict[Mbid, Any]).items()), tuple[str, _Described])
            return {mbid: _facts(row) for mbid, row in rows}

        return await self._http.call(FACTS, url, read, body, self._headers)

    async def listeners(self, recordings: Sequence[str]) -> dict[str, int]:
        """How many people have played each of at most `BATCH` recordings."""
        url = address(self._settings.listenbrainz_url, "popularity/recording")
        rows = await self._http.call(LISTENERS, url, rows_of(_Counted), {"recording_mbids": recordings}, self._headers)
        return {row.recording_mbid: row.total_user_count or 0 for row in rows}

    async def tagged(self, tags: Sequence[str], count: int) -> list[str]:
        """Recordings with any of these tags, from the more popular ones."""
        span = {"pop_begin": POPULAR_FROM, "pop_end": 100}
        url = address(self._settings.listenbrainz_url, "lb-radio/tags", tag=tags, operator="OR", count=count, **span)
        rows = await self._http.call(TAGGED, url, rows_of(_Counted), headers=self._headers)
        return list(dict.fromkeys(row.recording_mbid for row in rows))[:count]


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


def _track(said: _Metadata) -> NamedSong:
    more = said.additional_info or {}
    # Spotify's listens join their artists with commas, which would make one band of them.
    match more.get("artist_names"):
        case [str(first), *_] if first and said.artist_name.startswith(f"{first}, "):
            artist = first
        case _:
            artist = said.artist_name
    length = length_ms(more.get("duration_ms")) or length_ms(more.get("duration"), unit_ms=1000)
    return NamedSong(artist, said.track_name, said.release_name, track_in(more.get("spotify_id")), length)


def _facts(row: _Described) -> RecordingFacts:
    recording, artist, release = (part or _Named() for part in (row.recording, row.artist, row.release))
    tags = row.tag or _Tags()
    genres = tuple(dict.fromkeys([*_genres(tags.recording), *_genres(tags.artist)]))[:MOST_GENRES]
    length = length_ms(recording.length)
    return RecordingFacts(
        artist.name, recording.name, length, release.year, genres, release.name, release.caa_release_mbid
    )


def _genres(tags: list[_Tag]) -> list[str]:
    """The tags that MusicBrainz counts as genres, most voted first."""
    return [tag.tag.lower() for tag in sorted(tags, key=lambda tag: -tag.count) if tag.genre_mbid and tag.count > 0]
