"""A song as one viewer may see it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Row, select

from bot.catalog import names
from bot.catalog.aliases import Alias, Trust, best_credit
from bot.catalog.columns import DESCRIPTION, DETAILS, descriptions
from bot.catalog.matching import NAMESAKE_GAP_MS
from bot.catalog.sql.aliases import SCHEMA, owned_by
from bot.catalog.sql.viewer import Viewer, Viewing, service_of
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import albums, aliases, found_facts
from bot.integrations.song_links import MusicService, song_url

__all__ = [
    "DESCRIPTION",
    "DETAILS",
    "NAMESAKE_GAP_MS",
    "UNSTORED",
    "Song",
    "Viewer",
    "Viewing",
    "descriptions",
    "first_artist",
    "get",
    "in_order",
]

UNSTORED = 0  # the id of a song that is not stored, or that the member may not see


@dataclass(frozen=True)
class Song:
    id: int
    artist: str  # the first
    title: str
    spotify_id: str | None = None
    duration_ms: int | None = None
    artists: tuple[str, ...] = ()  # the whole credit; empty if it is unknown, or "Various Artists"
    album: str | None = None
    year: int | None = None
    cover: str | None = None  # a reference, as in `DETAILS`
    service: MusicService = MusicService.SPOTIFY  # the viewer's, where `url` leads

    @property
    def credit(self) -> str:
        return ", ".join(self.artists) or self.artist

    @property
    def title_by_artist(self) -> str:
        return f"{self.title} by {self.artist}"

    @property
    def url(self) -> str:
        return song_url(self.service, self.artist, self.title, self.spotify_id)


@dataclass(frozen=True)
class _Said:
    """An alias, with what its origin says of its album."""

    alias: Alias
    year: int | None
    cover: str | None


async def get(conn: Connection, ids: Iterable[int], viewer: Viewing) -> dict[int, Song]:
    """Those of the songs that the viewer has a name for.

    The operator's correction comes first, then the viewer's own words, the catalog's, the audience's, and a service's.
    A song that the viewer has words for takes nothing from other members, nor from a look-up made for them.
    """
    wanted = list(ids)
    said = await _said(conn, wanted, owned_by([] if viewer.id is None else [viewer.id]))
    own = {song for song, its in said.items() if any(_is_own(one.alias, viewer) for one in its)}
    rest = [song for song in wanted if song not in own]
    if rest and (others := viewer.audience - {viewer.id}):
        for song, its in (await _said(conn, rest, among(aliases.c.member + 0, others))).items():
            said[song] += its
    for song in own:
        said[song] = [one for one in said[song] if one.alias.member is not None or one.alias.trust > Trust.SERVICE]

    query = select(found_facts).where(among(found_facts.c.song, said), among(found_facts.c.member + 0, viewer.audience))
    rows = await conn.execute(query.order_by(found_facts.c.member))
    found = {row.song: row for row in rows if row.member == viewer.id or row.song not in own}
    service = await service_of(conn, viewer)
    return {song: _song(said[song], found.get(song), viewer, service) for song in wanted if song in said}


async def in_order(conn: Connection, ids: Sequence[int], viewer: Viewing) -> list[Song]:
    """Like `get`, as a list."""
    found = await get(conn, ids, viewer)
    return [found[song] for song in ids if song in found]


def first_artist(credit: str) -> str:
    return names.listed(credit)[0]


async def _said(conn: Connection, ids: list[int], whose: ColumnElement[bool]) -> defaultdict[int, list[_Said]]:
    its_album = (albums.c.key == aliases.c.album_key) & (albums.c.origin == aliases.c.origin)
    query = select(*(aliases.c[name] for name in SCHEMA), albums.c.year, albums.c.cover).outerjoin(albums, its_album)
    said = defaultdict(list)
    for *fields, year, cover in await conn.execute(query.where(among(aliases.c.song, ids), whose)):
        alias = Alias(*fields)
        said[alias.song].append(_Said(alias, year, cover))
    return said


def _is_own(alias: Alias, viewer: Viewing) -> bool:
    return alias.member is not None and alias.member == viewer.id and alias.trust > Trust.SERVICE


def _precedence(alias: Alias, viewer: Viewing) -> tuple[int, ...]:
    owner = 0 if _is_own(alias, viewer) else 1 if alias.member is None else 2
    return (
        alias.trust != Trust.CORRECTION,
        alias.trust == Trust.SERVICE,
        owner,
        alias.is_various,
        -alias.trust,
        alias.id,
    )


def _song(said: list[_Said], found: Row[Any] | None, viewer: Viewing, service: MusicService) -> Song:
    if len(said) > 1:
        said.sort(key=lambda one: _precedence(one.alias, viewer))
    name = said[0].alias
    owner = next((one.alias.member for one in said if one.alias.trust != Trust.CORRECTION), None)
    credit = best_credit([one.alias for one in said if one.alias is name or one.alias.member == owner])
    artists = names.credited(credit)
    spotify_id = duration_ms = album = year = cover = None
    for one in said:
        spotify_id, duration_ms = spotify_id or one.alias.spotify_id, duration_ms or one.alias.duration_ms
        album, year, cover = album or one.alias.album or None, year or one.year, cover or one.cover
    if found:
        spotify_id, year, cover = spotify_id or found.spotify_id, year or found.year, cover or found.cover
    artist = (artists or name.artists)[0]
    return Song(name.song, artist, name.title, spotify_id, duration_ms, artists, album, year, cover, service)
