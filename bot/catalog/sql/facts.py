"""What is known of songs and artists besides their names, and which catalogs hold them."""

import json
from collections.abc import Iterable
from typing import Any

import polars as pl
from sqlalchemy import Text, cast, exists, select, update

from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among, frame
from bot.db.tables.music import AUDIO_FEATURES as AUDIO_FEATURES
from bot.db.tables.music import artist_genres, catalog_songs, songs
from recommender.names import artist_key

FACTS: dict[str, Any] = {
    "genres": pl.List(pl.String),
    "year": pl.Int64,
    **dict.fromkeys(("popularity", *AUDIO_FEATURES), pl.Float64),
}
RANGES = {"year": (1000, 2100), "loudness": (-80, 10), "tempo": (1, 400)}  # the others are shares, from 0 to 1


def possible(rows: pl.DataFrame) -> list[pl.Expr]:
    """The numeric facts that the rows have, with null for impossible values such as 0 bpm."""
    numeric = [name for name in FACTS if name in rows.columns and name != "genres"]
    return [pl.when(pl.col(name).is_between(*RANGES.get(name, (0, 1)))).then(name) for name in numeric]


async def describe(conn: Connection, rows: pl.DataFrame, *, overwrite: bool = False) -> int:
    """Store any `FACTS` of each `song`, filling only gaps unless `overwrite`. Returns how many songs changed."""
    names = [name for name in FACTS if name in rows.columns]
    if not names:
        return 0
    rows = rows.select("song", *names).cast({name: FACTS[name] for name in names})
    rows = rows.with_columns(possible(rows))
    if "genres" in names:
        rows = rows.with_columns(_as_json(rows["genres"]))
    given = rows.group_by(pl.col("song").cast(pl.Int64).alias("id")).agg(pl.col(names).drop_nulls().first())

    columns = (cast(songs.c.genres, Text) if name == "genres" else songs.c[name] for name in given.columns)
    stored = await frame(conn, select(*columns).where(among(songs.c.id, given["id"])), dict(given.schema))
    given = given.join(stored, on="id", how="semi")
    merged = stored.update(given, on="id") if overwrite else given.update(stored, on="id")
    changed = merged.join(stored, on=stored.columns, how="anti", nulls_equal=True)
    if changed.height:
        revision = await state.bump(conn, state.Counter.SONGS)
        await bulk.overwrite(conn, songs, changed.sort("id").with_columns(revision=revision))
    return changed.height


async def add_artist_genres(conn: Connection, rows: pl.DataFrame, origin: int | None = None) -> int:
    """Store `genres` for each `artist` who has none. Their songs without any get them, now and when added later."""
    keys = pl.Series("artist_key", [artist_key(artist) for artist in rows["artist"]], pl.String)
    given = pl.DataFrame([keys, _as_json(rows["genres"])]).drop_nulls().unique("artist_key", keep="first")
    known = await conn.scalars(select(artist_genres.c.artist_key).where(among(artist_genres.c.artist_key, keys)))
    new = given.filter(~pl.col("artist_key").is_in(list(known)))
    await bulk.append(conn, artist_genres, new.with_columns(origin=pl.lit(origin, pl.Int64)))

    bare = among(songs.c.artist_key, new["artist_key"]) & songs.c.genres.is_(None)
    if await conn.scalar(select(exists().where(bare))):
        revision = await state.bump(conn, state.Counter.SONGS)
        await inherit_genres(conn, await conn.scalars(select(songs.c.id).where(bare)), revision)
    return new.height


async def inherit_genres(conn: Connection, ids: Iterable[int], revision: int) -> None:
    theirs = artist_genres.c.artist_key == songs.c.artist_key
    genres = select(artist_genres.c.genres).where(theirs).scalar_subquery()
    chosen = update(songs).where(among(songs.c.id, ids), exists().where(theirs))
    await conn.execute(chosen.values(genres=genres, revision=revision))


async def hold(conn: Connection, origin: int, ids: pl.Series) -> int:
    """Note that a catalog file has these songs. Returns how many no catalog had."""
    query = select(catalog_songs.c.song, catalog_songs.c.origin).where(among(catalog_songs.c.song, ids.unique()))
    held = await frame(conn, query, {"song": pl.Int64, "origin": pl.Int64})
    given = pl.DataFrame({"song": ids.unique().sort()}).with_columns(origin=pl.lit(origin, pl.Int64))
    new = given.join(held, on=["song", "origin"], how="anti")
    await bulk.append(conn, catalog_songs, new)
    if new.height:
        await state.bump(conn, state.Counter.CATALOG)
    return given.join(held, on="song", how="anti").height


async def release(conn: Connection, origin: int, limit: int | None = None) -> int:
    """Let go of up to `limit` of a catalog's songs. Those that it alone made public stop being so."""
    its = catalog_songs.c.origin == origin
    ids = list(await conn.scalars(select(catalog_songs.c.song).where(its).limit(limit)))
    if ids:
        await conn.execute(catalog_songs.delete().where(its, among(catalog_songs.c.song, ids)))
        elsewhere = exists().where(catalog_songs.c.song == songs.c.id)
        revision = await state.bump(conn, state.Counter.SONGS)
        chosen = update(songs).where(among(songs.c.id, ids), ~elsewhere)
        await conn.execute(chosen.values(public=False, revision=revision))
    return len(ids)


def _as_json(genres: pl.Series) -> pl.Series:
    return pl.Series("genres", [json.dumps(listed) if listed else None for listed in genres.to_list()], pl.String)
