"""How much one member has stored."""

from typing import NamedTuple

from sqlalchemy import func, select, union

from bot.db.database import Connection
from bot.db.tables.music import origins, playlist_songs, playlists, plays


class Totals(NamedTuple):
    plays: int
    songs: int  # distinct, in plays and imported playlists
    playlist_rows: int


async def of(conn: Connection, member: int) -> Totals:
    played = select(plays.c.song).where(plays.c.member == member)
    lists = playlist_songs.join(playlists).join(origins, origins.c.id == playlists.c.origin)
    listed = select(playlist_songs.c.song).select_from(lists).where(origins.c.member == member)
    counted = (played.subquery(), union(played, listed).subquery(), listed.subquery())
    return Totals(*[await conn.scalar(select(func.count()).select_from(rows)) or 0 for rows in counted])
