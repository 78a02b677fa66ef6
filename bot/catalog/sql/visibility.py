"""Which songs an audience may see."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, bindparam, exists, select

from bot.catalog.sql import songs as songs_sql
from bot.catalog.sql.songs import Song
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import playlist_songs, playlists, plays, related_songs, songs


def _theirs(song: ColumnElement[int]) -> ColumnElement[bool]:
    # + 0 hides a column from its index, or each song would be looked up once for every member.
    played = exists().where(plays.c.song == song, among(plays.c.member + 0, bindparam("audience")))
    listed = exists().where(
        playlist_songs.c.song == song,
        playlist_songs.c.playlist == playlists.c.id,
        among(playlists.c.member + 0, bindparam("audience")),
    )
    return played | listed


_RELATED = exists().where(related_songs.c.other == songs.c.id, _theirs(related_songs.c.song))
_KNOWN = select(songs.c.id).where(
    among(songs.c.id, bindparam("candidates")), songs.c.public | _theirs(songs.c.id) | _RELATED
)


async def known_to(conn: Connection, audience: Iterable[int], candidates: Iterable[int]) -> set[int]:
    """Those of the songs that are public, in a history or playlist of the audience, or related to one that is."""
    return set(await conn.scalars(_KNOWN, {"audience": list(audience), "candidates": list(candidates)}))


async def known_songs(conn: Connection, audience: Iterable[int], candidates: Iterable[int]) -> dict[int, Song]:
    """The songs that `known_to` allows, by id."""
    return await songs_sql.get(conn, await known_to(conn, audience, candidates))
