"""What is known of songs and artists besides their names, and which catalogs hold them."""

import json
from collections.abc import Iterable

import polars as pl
from sqlalchemy import ColumnElement, Text, cast, exists, select, update

from bot.catalog.columns import FACTS as FACTS
from bot.catalog.columns import possible
from bot.catalog.names import artist_key
from bot.catalog.sql import songs as songs_sql
from bot.catalog.sql.viewer import Viewing
from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among, frame
from bot.db.tables.music import alias_facts, aliases, artist_genres, catalog_songs, origins, songs


async def describe(conn: Connection, rows: pl.DataFrame, *, overwrite: bool = False) -> int:
    """Store the operator's or a service's `FACTS` of each `song`, in gaps only unless `overwrite`. Counts changes."""
    names = [name for name in FACTS if name in rows.columns]
    if not names:
        return 0
    given = _checked(rows, "song", names).rename({"song": "id"})

    columns = (cast(songs.c.genres, Text) if name == "genres" else songs.c[name] for name in given.columns)
    stored = await frame(conn, select(*columns).where(among(songs.c.id, given["id"])), dict(given.schema))
    given = given.join(stored, on="id", how="semi")
    merged = stored.update(given, on="id") if overwrite else given.update(stored, on="id")
    changed = merged.join(stored, on=stored.columns, how="anti", nulls_equal=True)
    if changed.height:
        revision = await state.bump(conn, state.Counter.SONGS)
        await bulk.overwrite(conn, songs, changed.sort("id").with_columns(revision=revision))
    return changed.height


async def describe_own(conn: Connection, rows: pl.DataFrame) -> None:
    """Store any `FACTS` that a member's file gave for each `alias`, unless it has some."""
    names = [name for name in FACTS if name in rows.columns]
    if not names:
        return
    given = _checked(rows, "alias", names).filter(pl.any_horizontal(pl.col(names).is_not_null()))
    known = await conn.scalars(select(alias_facts.c.alias).where(among(alias_facts.c.alias, given["alias"])))
    await bulk.append(conn, alias_facts, given.filter(~pl.col("alias").is_in(list(known))).sort("alias"))


async def of_member(conn: Connection, member: int, ids: Iterable[int] | None = None) -> pl.DataFrame:
    """Column `song` and the `FACTS` that the member's own files gave, for these songs or all."""
    query = select(aliases.c.song, *(alias_facts.c[name] for name in FACTS)).join(alias_facts).order_by(aliases.c.id)
    chosen: ColumnElement[bool] = aliases.c.origin.in_(select(origins.c.id).where(origins.c.member == member))
    if ids is not None:
        chosen = among(aliases.c.song, ids) & (aliases.c.member == member)
    rows = await frame(conn, query.where(chosen), {"song": pl.Int64, **FACTS})
    return rows.group_by("song", maintain_order=True).agg(pl.all().drop_nulls().first())


async def own(conn: Connection, viewer: Viewing, ids: Iterable[int]) -> pl.DataFrame:
    """These songs under the viewer's names, with the facts from their own files, for `Recommender.knowing`.

    An unknown length is 0, so that the model does not fall back on one that an outsider gave.
    """
    named = (await songs_sql.get(conn, ids, viewer)).values()
    schema = {"song": pl.Int64, "artist": pl.String, "title": pl.String, "duration_ms": pl.Int64}
    rows = pl.DataFrame([(one.id, one.artist, one.title, one.duration_ms or 0) for one in named], schema, orient="row")
    if viewer.id is None:
        return rows
    return rows.join(await of_member(conn, viewer.id, rows["song"]), on="song", how="left", maintain_order="left")


async def add_artist_genres(conn: Connection, rows: pl.DataFrame, origin: int | None = None) -> int:
    """Store `genres` for each `artist` who has none. Their songs without any get them, now and when added later."""
    keys = pl.Series("artist", [artist_key(artist) for artist in rows["artist"]], pl.Int64)
    given = pl.DataFrame([keys, _as_json(rows["genres"])]).drop_nulls().unique("artist", keep="first")
    known = await conn.scalars(select(artist_genres.c.artist).where(among(artist_genres.c.artist, keys)))
    new = given.filter(~pl.col("artist").is_in(list(known)))
    await bulk.append(conn, artist_genres, new.with_columns(origin=pl.lit(origin, pl.Int64)))

    bare = among(songs.c.artist, new["artist"]) & songs.c.genres.is_(None)
    if await conn.scalar(select(exists().where(bare))):
        revision = await state.bump(conn, state.Counter.SONGS)
        await inherit_genres(conn, await conn.scalars(select(songs.c.id).where(bare)), revision)
    return new.height


async def inherit_genres(conn: Connection, ids: Iterable[int], revision: int) -> None:
    theirs = artist_genres.c.artist == songs.c.artist
    genres = select(artist_genres.c.genres).where(theirs).scalar_subquery()
    chosen = update(songs).where(among(songs.c.id, ids), exists().where(theirs))
    await conn.execute(chosen.values(genres=genres, revision=revision))


async def hold(conn: Connection, origin: int, ids: pl.Series) -> int:
    """Note that a catalog file has these songs, which makes them public. Returns how many no catalog had."""
    query = select(catalog_songs.c.song, catalog_songs.c.origin).where(among(catalog_songs.c.song, ids.unique()))
    held = await frame(conn, query, {"song": pl.Int64, "origin": pl.Int64})
    given = pl.DataFrame({"song": ids.unique().sort()}).with_columns(origin=pl.lit(origin, pl.Int64))
    new = given.join(held, on=["song", "origin"], how="anti")
    await bulk.append(conn, catalog_songs, new)
    if new.height:
        await state.bump(conn, state.Counter.CATALOG)
        revision = await state.bump(conn, state.Counter.SONGS)
        private = update(songs).where(among(songs.c.id, new["song"]), ~songs.c.public)
        await conn.execute(private.values(public=True, revision=revision))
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


def _checked(rows: pl.DataFrame, by: str, names: list[str]) -> pl.DataFrame:
    """One row for each value of `by`, with the first possible value of each fact, as the tables hold it."""
    rows = rows.select(pl.col(by).cast(pl.Int64), *names).cast({name: FACTS[name] for name in names})
    rows = rows.with_columns(possible(rows))
    if "genres" in names:
        rows = rows.with_columns(_as_json(rows["genres"]))
    return rows.group_by(by).agg(pl.col(names).drop_nulls().first())


def _as_json(genres: pl.Series) -> pl.Series:
    return pl.Series("genres", [json.dumps(listed) if listed else None for listed in genres.to_list()], pl.String)
