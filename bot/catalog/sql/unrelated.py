"""Storing, as whole frames, the aliases that have nothing to be compared with.

Most of a large file is such aliases. `Matcher` would give each the usual song of its key, but one at a time.
"""

import polars as pl
from sqlalchemy import select

from bot.catalog import names
from bot.catalog.aliases import Trust
from bot.catalog.matching import USUAL
from bot.catalog.sql import albums, song_keys
from bot.catalog.sql import aliases as aliases_sql
from bot.catalog.sql.aliases import CLUES
from bot.db import bulk
from bot.db.database import Connection
from bot.db.statements import frame
from bot.db.tables.music import aliases, songs


async def store(conn: Connection, wanted: pl.DataFrame) -> pl.DataFrame:
    """Takes rows `with_keys` that also have member and trust. Returns those that it stored, with `song` and `id`."""
    new = await _on_usual_songs(conn, await _without_evidence(conn, wanted))
    if new.is_empty():
        return new.with_columns(id="song")
    new = await _with_new_songs(conn, new)
    new = new.with_columns(id=await bulk.new_id_column(conn, aliases, new.height), is_split=False)
    await aliases_sql.add(conn, new)
    await aliases_sql.add_sole_credits(
        conn, new.filter(pl.col("member").is_not_null(), pl.col("trust") > Trust.SERVICE)
    )
    await albums.add(conn, new)
    return new


async def _without_evidence(conn: Connection, wanted: pl.DataFrame) -> pl.DataFrame:
    """The plain names that share no key or id with an earlier row of their owner's, or with a stored alias."""
    first_of_id = _is_first("member", "spotify_id") | pl.col("spotify_id").is_null()
    rows = wanted.filter(_is_first("member", "key"), first_of_id, pl.col("stem").is_null(), ~pl.col("is_various"))
    alike = aliases_sql.alike(conn, rows)
    stored = await frame(conn, select(*(aliases.c[name] for name in CLUES)).where(alike), CLUES)
    if stored.is_empty():
        return rows
    for ours, theirs in (("key", "key"), ("key", "stem"), ("spotify_id", "spotify_id")):
        clues = stored.select("member", pl.col(theirs).alias(ours))
        rows = rows.join(clues, on=["member", ours], how="anti", maintain_order="left")
        rows = rows.join(clues.filter(pl.col("member").is_null()), on=ours, how="anti", maintain_order="left")
    return rows


async def _on_usual_songs(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `song`, null for a new key. Leaves out keys of several songs, and songs that the member has a name for."""
    variants = await song_keys.variants(conn, rows["key"].unique())
    rows = rows.join(variants.filter(pl.col("variant") != USUAL), on="key", how="anti", maintain_order="left")
    rows = rows.join(variants.select("key", "song"), on="key", how="left", maintain_order="left")
    rows = rows.filter(_is_first("member", "song") | pl.col("song").is_null())
    credited = await aliases_sql.credited_before(conn, rows.select("member", "song").drop_nulls())
    return rows.join(credited, on=["member", "song"], how="anti", maintain_order="left")


async def _with_new_songs(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    firsts = rows.filter(pl.col("song").is_null(), _is_first("key"))
    artists = pl.Series(map(names.artist_key, firsts["first_artist"].to_list()), dtype=pl.Int64)
    new = firsts.select("key").with_columns(
        variant=USUAL, song=await bulk.new_id_column(conn, songs, firsts.height), artist=artists
    )
    await song_keys.add(conn, new, named=rows["song"].drop_nulls().unique().to_list())
    return rows.with_columns(
        pl.col("song").fill_null(pl.col("key").replace_strict(new["key"], new["song"], default=None))
    )


def _is_first(*columns: str) -> pl.Expr:
    return pl.struct(columns).is_first_distinct()
