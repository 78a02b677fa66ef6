"""Placing, as whole frames, the aliases that can only mean the usual song of their key.

Most of a large batch is such aliases. `Matcher` would give each the same song, but one at a time.
"""

from collections.abc import Iterator

import polars as pl
from sqlalchemy import select

from bot.catalog import names
from bot.catalog.matching import USUAL
from bot.catalog.sql import aliases as aliases_sql
from bot.catalog.sql import song_keys
from bot.db import bulk
from bot.db.database import Connection
from bot.db.tables.music import aliases, songs

EVIDENCE = {name: aliases_sql.SCHEMA[name] for name in (*aliases_sql.CLUES, "origin", "song")}


async def place(conn: Connection, wanted: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Takes rows `with_keys` that also have member and trust.

    Returns those that are new aliases of usual songs, with `song`, and the songs to add, as `NewSong` has them.
    """
    first_of_id = _is_first("member", "spotify_id") | pl.col("spotify_id").is_null()
    rows = wanted.filter(_is_first("member", "key"), first_of_id, pl.col("stem").is_null(), ~pl.col("is_various"))
    rows = await _uncontested(conn, await _with_stored_songs(conn, rows))

    firsts = rows.filter(pl.col("song").is_null(), pl.col("key").is_first_distinct())
    artists = pl.Series(map(names.artist_key, firsts["first_artist"].to_list()), dtype=pl.Int64)
    ids = await bulk.new_id_column(conn, songs, firsts.height)
    new = firsts.select("key").with_columns(variant=USUAL, song=ids, artist=artists)
    its_new_song = pl.col("key").replace_strict(new["key"], new["song"], default=None)
    return rows.with_columns(pl.col("song").fill_null(its_new_song)), new


async def _with_stored_songs(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `song`, null for a new key. Leaves out the keys of several songs."""
    variants = await song_keys.variants(conn, rows["key"].unique())
    rows = rows.join(variants.filter(pl.col("variant") != USUAL), on="key", how="anti", maintain_order="left")
    return rows.join(variants.select("key", "song"), on="key", how="left", maintain_order="left")


async def _uncontested(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that are like no stored alias, or only like other origins' aliases that agree with them."""
    query = select(*(aliases.c[name] for name in EVIDENCE)).where(aliases_sql.alike(conn, rows))
    stored = await bulk.read(conn, query, EVIDENCE)
    if stored.is_empty():
        return rows
    same_song = (pl.col("key") == pl.col("its_key")) & pl.col("song").eq_missing(pl.col("its_song"))
    no_namesake = pl.col("duration_ms").is_null() & pl.col("track_number").is_null()  # only these could show one
    agrees = same_song & no_namesake & (pl.col("origin") != pl.col("its_origin"))
    told = rows.select("hash", "member", "origin", "song", "key", "spotify_id", "duration_ms", "track_number")
    contested = pl.concat(_alike(told, stored.select(pl.all().name.prefix("its_")))).filter(~agrees)
    return rows.join(contested, on="hash", how="anti", maintain_order="left")


def _alike(rows: pl.DataFrame, stored: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The rows beside each alias of their member's, or of the operator's, that shares a key or an id with them."""
    operators = stored.filter(pl.col("its_member").is_null())
    for ours, its in (("key", "its_key"), ("key", "its_stem"), ("spotify_id", "its_spotify_id")):
        yield rows.join(stored, left_on=["member", ours], right_on=["its_member", its], coalesce=False)
        yield rows.join(operators, left_on=ours, right_on=its, coalesce=False)


def _is_first(*columns: str) -> pl.Expr:
    return pl.struct(columns).is_first_distinct()
