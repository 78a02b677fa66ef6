"""Who is looking, and so whose names for songs, artists and albums may be shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol, Self

from sqlalchemy import ColumnElement, case, select

from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.members import members
from bot.db.tables.music import aliases, origins
from bot.history.sources import Source
from bot.integrations.song_links import MusicService


class Viewing(Protocol):
    """A `RequestContext` is one."""

    @property
    def id(self) -> int | None: ...

    @property
    def audience(self) -> frozenset[int]: ...

    @property
    def service(self) -> MusicService | None: ...


@dataclass(frozen=True)
class Viewer:
    id: int | None
    audience: frozenset[int]
    service: MusicService | None = None  # for song links; None means the member's own setting

    @classmethod
    def alone(cls, member: int) -> Self:
        return cls(member, frozenset([member]))


async def operator(conn: Connection, songs: Iterable[int]) -> Viewer:
    """A viewer who sees everyone's names for these songs. It is never for an answer to a member."""
    holders = select(aliases.c.member).where(among(aliases.c.song, songs), aliases.c.member.is_not(None))
    return Viewer(None, frozenset(await conn.scalars(holders)))


async def service_of(conn: Connection, viewer: Viewing) -> MusicService:
    """Where the viewer's song links lead."""
    if viewer.service:
        return viewer.service
    chosen = await conn.scalar(select(members.c.music_service).where(members.c.id == viewer.id))
    return MusicService(chosen or MusicService.SPOTIFY)


def origin_visible(viewer: Viewing) -> ColumnElement[bool]:
    return origins.c.member.is_(None) | among(origins.c.member + 0, viewer.audience)


def origin_order(viewer: Viewing) -> list[ColumnElement[Any]]:
    """Whose word comes first: the viewer's, the operator's, the audience's, and last a service's."""
    owner = case((origins.c.member == viewer.id, 0), (origins.c.member.is_(None), 1), else_=2)
    from_spotify = origins.c.source.in_([Source.PRESENCE, Source.SPOTIFY_EXTENDED])
    return [origins.c.source == Source.SERVICE, owner, from_spotify.desc(), origins.c.id]
