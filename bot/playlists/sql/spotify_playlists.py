"""What is known of the playlists on the house account, and of recent searches and calls."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, insert, select, update

from bot.catalog.names import digest
from bot.catalog.sql.songs import Song
from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.music import songs
from bot.db.tables.playlists import house_playlists, spotify_playlists, spotify_searches, spotify_usage
from bot.members.sql import members

SEARCHES_KEPT = timedelta(days=30)


@dataclass(frozen=True)
class Remote:
    mark: str
    account: str | None = None
    spotify_id: str | None = None
    busy_until: datetime | None = None


async def add(conn: Connection) -> str:
    mark = secrets.token_hex(6)
    await conn.execute(insert(spotify_playlists).values(mark=mark))
    return mark


async def get(conn: Connection, mark: str) -> Remote | None:
    row = (await conn.execute(select(spotify_playlists).where(spotify_playlists.c.mark == mark))).first()
    return None if row is None else Remote(*row)


async def swap(conn: Connection, before: Remote, after: Remote) -> Remote | None:
    """Store `after` and return it as stored. None if someone else has changed the row."""
    if await get(conn, before.mark) != before:
        return None
    await conn.execute(update(spotify_playlists).where(spotify_playlists.c.mark == before.mark).values(asdict(after)))
    return await get(conn, before.mark)


async def remove(conn: Connection, mark: str) -> None:
    await conn.execute(delete(spotify_playlists).where(spotify_playlists.c.mark == mark))


async def abandoned(conn: Connection) -> list[Remote]:
    owned = select(house_playlists.c.id).where(house_playlists.c.mark == spotify_playlists.c.mark)
    return [Remote(*row) for row in await conn.execute(select(spotify_playlists).where(~owned.exists()))]


async def usage(conn: Connection, member: int, now: datetime) -> tuple[int, datetime]:
    """The calls made for the member, and when the count starts again."""
    current = select(spotify_usage).where(spotify_usage.c.member == member, spotify_usage.c.until > now)
    row = (await conn.execute(current)).first()
    return (row.calls, row.until) if row else (0, now + timedelta(days=1))


async def count_call(conn: Connection, member: int, now: datetime) -> None:
    if await members.get(conn, member):
        calls, until = await usage(conn, member, now)
        await upsert(conn, spotify_usage, [{"member": member, "until": until, "calls": calls + 1}])


async def searched(conn: Connection, wanted: Iterable[Song], now: datetime) -> dict[int, str | None]:
    """By song id, what recent searches found. One that was made under another name or length does not count."""
    queries = {song.id: _query(song) for song in wanted}
    recent = select(spotify_searches).where(spotify_searches.c.searched_at > now - SEARCHES_KEPT)
    rows = await conn.execute(recent.where(among(spotify_searches.c.song, queries)))
    return {row.song: row.spotify_id for row in rows if row.query == queries[row.song]}


async def expire_searches(conn: Connection, now: datetime) -> None:
    await conn.execute(delete(spotify_searches).where(spotify_searches.c.searched_at <= now - SEARCHES_KEPT))


async def note_searches(conn: Connection, found: Mapping[Song, str | None], now: datetime) -> None:
    await expire_searches(conn, now)
    stored = set(await conn.scalars(select(songs.c.id).where(among(songs.c.id, [song.id for song in found]))))
    rows = [
        {"song": song.id, "spotify_id": track, "searched_at": now, "query": _query(song)}
        for song, track in found.items()
        if song.id in stored
    ]
    await upsert(conn, spotify_searches, rows)


def _query(song: Song) -> int:
    return digest(repr((song.artist, song.title, song.duration_ms)))
