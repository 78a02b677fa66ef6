"""Members' favourite artists, each stored as the few songs that stand for them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import delete, select

from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.favourites import favourite_songs
from bot.db.tables.music import songs as songs_table


async def songs_of(conn: Connection, members: Iterable[int]) -> dict[int, str]:
    """The favourite artist's name, by song."""
    query = select(favourite_songs.c.song, favourite_songs.c.favourite).where(among(favourite_songs.c.member, members))
    return {row.song: row.favourite for row in await conn.execute(query.order_by(favourite_songs.c.favourite))}


async def by_member(conn: Connection, members: Iterable[int]) -> dict[int, frozenset[int]]:
    """The songs that stand for each member's favourite artists."""
    query = select(favourite_songs.c.member, favourite_songs.c.song).where(among(favourite_songs.c.member, members))
    found = defaultdict(list)
    for member, song in await conn.execute(query):
        found[member].append(song)
    return {member: frozenset(songs) for member, songs in found.items()}


async def in_catalog(conn: Connection, artist: int, limit: int) -> list[int]:
    """The most popular of the operator's songs whose first artist has this key."""
    song = songs_table.c
    query = select(song.id).where(song.artist == artist, song.public)
    return list(await conn.scalars(query.order_by(song.popularity.desc().nulls_last(), song.id).limit(limit)))


async def replace(conn: Connection, member: int, songs: Mapping[int, str]) -> None:
    await conn.execute(delete(favourite_songs).where(favourite_songs.c.member == member))
    rows = [{"member": member, "song": song, "favourite": artist} for song, artist in songs.items()]
    await upsert(conn, favourite_songs, rows)
