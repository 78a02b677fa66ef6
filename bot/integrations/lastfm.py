"""Last.fm: members' scrobbles, artists' tags and similar songs. Every call needs the operator's key."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct, field

from bot.integrations.http import NONSENSE, Endpoint, Http, RateLimited, Reply, Service, ServiceError, address, readable
from bot.integrations.music import Cursor, Name, NamedSong, Scrobble, ScrobblePage, Seconds, UnreadableAccount
from bot.integrations.settings import ServiceSettings

Answer = TypeVar("Answer")

SERVICE = Service("Last.fm", gap_s=0.25)
HISTORY, GENRES, SIMILAR = (Endpoint(SERVICE, purpose) for purpose in ("histories", "genres", "similar songs"))
PLAYING = Endpoint(SERVICE, "now playing")

PAGE_SIZE = 200
NOT_FOUND, BAD_KEY, PRIVATE, SUSPENDED_KEY, RATE_LIMIT = 6, 10, 17, 26, 29
UNKNOWN_USER = "Last.fm has no user of that name. Use the name in your profile's address, last.fm/user/NAME."
PRIVATE_USER = (
    "That Last.fm profile hides its listening. In Last.fm's settings, under Privacy, "
    "untick “Hide recent listening information”."
)

WEAKEST_TAG = 10  # of 100
NOT_GENRES = ("seen live", "favo", "vocalist", "albums i own", "listeners", "awesome", "beautiful", "spotify", "my ")

Rows = list[Any] | dict[str, Any]  # a lone row comes without its list


class _Text(Struct):
    text: Name = field(name="#text", default="")


class _Date(Struct):
    uts: Seconds


class _RecentTrack(Struct):
    name: Name
    artist: _Text
    album: _Text | None = None
    date: _Date | None = None
    flags: dict[str, Any] = field(name="@attr", default_factory=dict)


class _Paging(Struct, rename="camel"):
    total: int
    total_pages: int


class _Scrobbles(Struct):
    paging: _Paging = field(name="@attr")
    track: Rows = []


class _RecentTracksReply(Struct):
    recenttracks: _Scrobbles


class _TopTag(Struct):
    name: Name
    count: int


class _SimilarArtist(Struct):
    name: Name


class _SimilarTrack(Struct):
    name: Name
    artist: _SimilarArtist


class LastFm:
    def __init__(self, http: Http, settings: ServiceSettings) -> None:
        self._http, self._url = http, settings.lastfm_url
        self._key = settings.lastfm_api_key.get_secret_value().strip() if settings.lastfm_api_key else ""

    @property
    def has_key(self) -> bool:
        return bool(self._key)

    async def history(self, user: str, after: int, place: Cursor) -> ScrobblePage:
        def read(reply: Reply) -> ScrobblePage:
            if words := {NOT_FOUND: UNKNOWN_USER, PRIVATE: PRIVATE_USER}.get(_error(reply)):
                raise UnreadableAccount(words)
            return _page(reply.as_a(_RecentTracksReply).recenttracks, place)

        span = {"from": after, "to": place.before, "page": place.page, "limit": PAGE_SIZE}
        return await self._call(HISTORY, "user.getRecentTracks", read, user=user, **span)

    async def playing(self, user: str) -> NamedSong | None:
        def read(reply: Reply) -> NamedSong | None:
            if _error(reply):
                return None
            rows = readable(_as_list(reply.as_a(_RecentTracksReply).recenttracks.track), _RecentTrack)
            return next((_track(row) for row in rows if "nowplaying" in row.flags), None)

        return await self._call(PLAYING, "user.getRecentTracks", read, user=user, page=1, limit=1)

    async def genres(self, artist: str) -> list[str]:
        """Strongest first. Tags are free text, so the commonest that are no genre are left out."""
        tags = await self._call(GENRES, "artist.getTopTags", _listed("toptags", "tag", _TopTag), artist=artist)
        names = [tag.name.lower() for tag in tags if tag.count >= WEAKEST_TAG]
        return [name for name in names if name != artist.lower() and not any(word in name for word in NOT_GENRES)]

    async def similar(self, song: NamedSong, count: int) -> list[NamedSong]:
        """Most alike first."""
        read = _listed("similartracks", "track", _SimilarTrack)
        rows = await self._call(SIMILAR, "track.getSimilar", read, artist=song.artist, track=song.title, limit=count)
        return [NamedSong(row.artist.name, row.name) for row in rows]

    async def _call(
        self, endpoint: Endpoint, method: str, read: Callable[[Reply], Answer], **query: str | int
    ) -> Answer:
        if not method.startswith("user."):  # the other methods decode a plus sign twice
            query = {name: str(value).replace("+", "%2B") for name, value in query.items()}
        url = address(self._url, "", method=method, api_key=self._key, format="json", **query)
        return await self._http.call(endpoint, url, read)


def _error(reply: Reply) -> int:
    """The error about the thing asked for, or 0. Last.fm's HTTP status says little."""
    code = reply.body.get("error", 0) if isinstance(reply.body, dict) else 0
    if code == RATE_LIMIT:
        raise RateLimited
    if code in (BAD_KEY, SUSPENDED_KEY):
        raise ServiceError("it refused AUXCORD_LASTFM_API_KEY")
    if code not in (0, NOT_FOUND, PRIVATE):
        raise ServiceError(f"it reported error {code}" if isinstance(code, int) else NONSENSE)
    return int(code)


def _as_list(rows: Any) -> list[Any]:
    return rows if isinstance(rows, list) else [rows]


def _listed(outer: str, inner: str, shape: type[Answer]) -> Callable[[Reply], list[Answer]]:
    def read(reply: Reply) -> list[Answer]:
        if _error(reply):
            return []
        found = reply.as_a(dict[str, dict[str, Any]]).get(outer)
        if found is None:
            raise ServiceError(NONSENSE)
        return readable(_as_list(found.get(inner, [])), shape)

    return read


def _track(row: _RecentTrack) -> NamedSong:
    return NamedSong(row.artist.text, row.name, row.album.text if row.album else None)


def _page(found: _Scrobbles, place: Cursor) -> ScrobblePage:
    listens = [
        Scrobble(row.date.uts, _track(row))
        for row in readable(_as_list(found.track), _RecentTrack)
        if row.date and "nowplaying" not in row.flags
    ]
    if not listens and found.paging.total and place.page <= found.paging.total_pages:
        raise ServiceError("it sent an empty page of a history that is not empty")
    if not listens or place.page >= found.paging.total_pages:
        return ScrobblePage(listens, None)
    # Paging by time is not upset when scrobbles come or go. The last second is read again, as it may hold more.
    before = min(listen.at for listen in listens) + 1
    return ScrobblePage(listens, Cursor(before) if before < place.before else Cursor(place.before, place.page + 1))
