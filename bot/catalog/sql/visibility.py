"""Which songs an audience may see, and under which names they may find them."""

from collections.abc import Iterable

import polars as pl
from sqlalchemy import exists, select

from bot.catalog.sql import songs as songs_sql
from bot.catalog.sql.aliases import owned_by
from bot.catalog.sql.songs import Song
from bot.catalog.sql.viewer import Viewing
from bot.db.database import Connection
from bot.db.statements import among, frame
from bot.db.tables.music import aliases, songs

NAMES = {"song": pl.Int64, "artist": pl.String, "title": pl.String, "spotify_ids": pl.String}


async def known_to(conn: Connection, audience: Iterable[int], candidates: Iterable[int]) -> set[int]:
    """Those of the songs that are public, or that someone in the audience has a name for."""
    known = songs.c.public | exists().where(aliases.c.song == songs.c.id, among(aliases.c.member + 0, audience))
    return set(await conn.scalars(select(songs.c.id).where(among(songs.c.id, candidates), known)))


async def known_songs(conn: Connection, viewer: Viewing, candidates: Iterable[int]) -> dict[int, Song]:
    """The songs that `known_to` allows the viewer's audience, by id."""
    return await songs_sql.get(conn, await known_to(conn, viewer.audience, candidates), viewer)


async def names_of(conn: Connection, audience: Iterable[int], ids: Iterable[int]) -> pl.DataFrame:
    """The audience's and the public names of these songs, for a `SongIndex`."""
    query = select(aliases.c.song, aliases.c.artist, aliases.c.title, aliases.c.spotify_id).order_by(aliases.c.id)
    named = await frame(conn, query.where(among(aliases.c.song, ids), owned_by(audience)), NAMES)
    return named.group_by("song", "artist", "title", maintain_order=True).agg(pl.col("spotify_ids").drop_nulls())
