"""The songs that keys stand for, and storing new ones."""

from collections.abc import Iterable

import polars as pl
from sqlalchemy import select, update

from bot.catalog.matching import NewSong
from bot.catalog.sql import facts
from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import song_keys, songs

KEY = dict.fromkeys(("key", "variant", "song"), pl.Int64)


async def variants(conn: Connection, keys: Iterable[int]) -> pl.DataFrame:
    """Columns key, variant and song."""
    return await bulk.read(conn, select(song_keys).where(among(song_keys.c.key, keys)), KEY)


def as_frame(new: Iterable[NewSong]) -> pl.DataFrame:
    return pl.DataFrame(list(new), dict.fromkeys(NewSong._fields, pl.Int64), orient="row")


async def add(conn: Connection, new: pl.DataFrame, named: Iterable[int] = ()) -> None:
    """Store songs, given the columns of `NewSong`. Tell running models of them, and of those `named` afresh."""
    revision = await state.bump(conn, state.Counter.SONGS)
    await bulk.append(conn, songs, new.with_columns(id="song", public=False, revision=revision))
    await bulk.append(conn, song_keys, new.sort("key", "variant"))
    if ids := new["song"].to_list():
        await facts.inherit_genres(conn, ids, revision)
    if renamed := set(named).difference(ids):
        await touch(conn, renamed, revision)


async def touch(conn: Connection, ids: Iterable[int], revision: int) -> None:
    await conn.execute(update(songs).where(among(songs.c.id, ids)).values(revision=revision))
