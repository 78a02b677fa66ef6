"""Which songs an audience may see."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import songs as song_store
from bot.store.songs import Song
from bot.store.sql import among
from bot.store.tables.music import playlist_songs, playlists, plays, related_songs, songs


async def known_to(conn: AsyncConnection, audience: Iterable[int], candidates: Iterable[int]) -> set[int]:
    """Those of the songs that are public, in a history or playlist of the audience, or related to one that is."""
    audience = list(audience)

    def theirs(song: ColumnElement[int]) -> ColumnElement[bool]:
        # + 0 hides a column from its index, or each song would be looked up once for every member.
        played = exists().where(plays.c.song == song, among(conn, plays.c.member + 0, audience))
        listed = exists().where(
            playlist_songs.c.song == song,
            playlist_songs.c.playlist == playlists.c.id,
            among(conn, playlists.c.member + 0, audience),
        )
        return played | listed

    related = exists().where(related_songs.c.other == songs.c.id, theirs(related_songs.c.song))
    query = select(songs.c.id).where(among(conn, songs.c.id, candidates), songs.c.public | theirs(songs.c.id) | related)
    return set(await conn.scalars(query))


async def known_songs(conn: AsyncConnection, audience: Iterable[int], candidates: Iterable[int]) -> dict[int, Song]:
    """The songs that `known_to` allows, by id."""
    return await song_store.get(conn, await known_to(conn, audience, candidates))
