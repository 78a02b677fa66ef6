"""A song, how one is described, and reading stored ones back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl
from sqlalchemy import bindparam, select

from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import songs, spotify_ids
from bot.integrations.spotify_links import search_url, track_url

UNSTORED = 0  # the id of a song that is not stored, or that the member may not see
NAMESAKE_GAP_MS = 30_000
DESCRIPTION = pl.Schema(
    {"artist": pl.String, "title": pl.String, "album": pl.String, "spotify_id": pl.String, "duration_ms": pl.Int64}
)


@dataclass(frozen=True)
class Song:
    id: int
    artist: str
    title: str
    spotify_id: str | None = None
    duration_ms: int | None = None

    @property
    def title_by_artist(self) -> str:
        return f"{self.title} by {self.artist}"

    @property
    def url(self) -> str:
        return track_url(self.spotify_id) if self.spotify_id else search_url(f"{self.artist} {self.title}")


_SONGS = select(songs.c.id, songs.c.artist, songs.c.title, songs.c.spotify_id, songs.c.duration_ms)
_BY_ID = _SONGS.where(among(songs.c.id, bindparam("ids")))
_BY_SPOTIFY_ID = _SONGS.join(spotify_ids).where(spotify_ids.c.spotify_id == bindparam("spotify_id"))


async def get(conn: Connection, ids: Iterable[int]) -> dict[int, Song]:
    return {row[0]: Song(*row) for row in await conn.execute(_BY_ID, {"ids": list(ids)})}


async def with_spotify_id(conn: Connection, spotify_id: str | None) -> Song | None:
    row = (await conn.execute(_BY_SPOTIFY_ID, {"spotify_id": spotify_id})).first()
    return None if row is None else Song(*row)


async def in_order(conn: Connection, ids: Sequence[int]) -> list[Song]:
    """Those of the songs that are still stored."""
    found = await get(conn, ids)
    return [found[song] for song in ids if song in found]


def descriptions(rows: pl.DataFrame) -> pl.DataFrame:
    """Just the columns that describe a song, all present, with one way of saying that a value is unknown."""
    given = (pl.col(name) if name in rows.columns else pl.lit(None).alias(name) for name in DESCRIPTION)
    return (
        rows.select(given)
        .cast(DESCRIPTION)
        .with_columns(
            pl.col("album").fill_null(""),
            pl.when(pl.col("spotify_id") != "").then("spotify_id"),
            pl.when(pl.col("duration_ms") > 0).then("duration_ms"),
        )
    )


def first_artist(credit: str) -> str:
    return credit.partition(";")[0].strip() or credit
