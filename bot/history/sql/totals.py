"""How much one member has stored."""

from typing import NamedTuple

from sqlalchemy import func, select

from bot.db.database import Connection
from bot.db.tables.music import aliases, origins, playlist_songs, playlists, plays
from bot.history.sources import Source


class Totals(NamedTuple):
    plays: int
    songs: int  # distinct, in plays and imported playlists
    playlist_rows: int


async def of(conn: Connection, member: int) -> Totals:
    played = select(plays.c.id).where(plays.c.member == member)
    brought = (origins.c.member == member) & origins.c.source.not_in([Source.CHOICES, Source.SERVICE])
    named = select(aliases.c.song).join(origins, origins.c.id == aliases.c.origin).where(brought).distinct()
    lists = playlist_songs.join(playlists).join(origins, origins.c.id == playlists.c.origin)
    listed = select(playlist_songs.c.song).select_from(lists).where(origins.c.member == member)
    counted = (played.subquery(), named.subquery(), listed.subquery())
    return Totals(*[await conn.scalar(select(func.count()).select_from(rows)) or 0 for rows in counted])
