"""The playlists that Auxcord has made for members and servers."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, delete, insert, select, update

from bot.catalog.sql.entries import Entry
from bot.db.database import Connection
from bot.db.tables import playlists
from bot.db.tables.playlists import house_playlists
from bot.playlists.recipes import Schedule
from bot.playlists.sql import spotify_playlists


@dataclass(frozen=True)
class PlaylistContents:
    songs: list[Entry]
    spares: list[Entry]  # to stand in for songs that Spotify lacks, best first
    keep_order: bool = False
    fair: bool = False
    renamed: bool = False


@dataclass(frozen=True)
class HousePlaylist:
    id: int
    member: int | None  # None for a server's mix
    guild: int | None
    key: str
    mark: str
    name: str
    contents: PlaylistContents
    made_at: datetime
    pending: bool
    unannounced: bool
    schedule: Schedule | None
    revision: int
    spotify_id: str | None


async def add(
    conn: Connection, member: int | None, guild: int | None, key: str, name: str, now: datetime
) -> HousePlaylist:
    """A playlist with nothing in it."""
    values = {"member": member, "guild": guild, "key": key, "name": name, "made_at": now, "revision": 0}
    empty = {"contents": msgspec.to_builtins(PlaylistContents([], [])), "pending": False, "unannounced": False}
    mark = await spotify_playlists.add(conn)
    await conn.execute(insert(house_playlists).values(**values, **empty, mark=mark))
    return (await _where(conn, house_playlists.c.mark == mark))[0]


async def get(conn: Connection, playlist: int) -> HousePlaylist | None:
    return next(iter(await _where(conn, house_playlists.c.id == playlist)), None)


async def find(conn: Connection, member: int | None, guild: int | None, key: str) -> HousePlaylist | None:
    columns = house_playlists.c
    return next(iter(await _where(conn, columns.member == member, columns.guild == guild, columns.key == key)), None)


async def of(conn: Connection, member: int) -> list[HousePlaylist]:
    """Newest first."""
    return await _where(conn, house_playlists.c.member == member)


async def without_server(conn: Connection) -> list[HousePlaylist]:
    return await _where(conn, house_playlists.c.guild.is_(None))


async def change(conn: Connection, playlist: HousePlaylist, **values: Any) -> HousePlaylist | None:
    """The playlist as it now is. None, with nothing stored, if it was changed or removed since it was read."""
    values["revision"] = playlist.revision + 1
    documents = {name: msgspec.to_builtins(values[name]) for name in values.keys() & {"contents", "schedule"}}
    unchanged = (house_playlists.c.id == playlist.id, house_playlists.c.revision == playlist.revision)
    changed = await conn.execute(update(house_playlists).where(*unchanged).values(values | documents))
    return replace(playlist, **values) if changed.rowcount else None


async def remove(conn: Connection, playlist: int) -> None:
    await conn.execute(delete(house_playlists).where(house_playlists.c.id == playlist))


async def _where(conn: Connection, *conditions: ColumnElement[bool]) -> list[HousePlaylist]:
    remote = playlists.spotify_playlists
    query = select(house_playlists, remote.c.spotify_id).join(remote, remote.c.mark == house_playlists.c.mark)
    rows = await conn.execute(query.where(*conditions).order_by(house_playlists.c.id.desc()))
    return [msgspec.convert(row, HousePlaylist, from_attributes=True) for row in rows]
