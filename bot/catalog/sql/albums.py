"""Albums, as each origin describes them and as a viewer may see them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl
from sqlalchemy import ColumnElement, func, select, update

from bot.catalog.aliases import Alias, Trust
from bot.catalog.names import album_key as key
from bot.catalog.sql.viewer import Viewing, origin_order, origin_visible
from bot.db import bulk
from bot.db.database import Connection
from bot.db.statements import among, insert
from bot.db.tables.music import albums, aliases, origins

__all__ = ["Album", "add", "as_frame", "fill", "get", "key", "of_play"]

DESCRIBED = pl.Schema(
    {"origin": int, "album": str, "album_key": int, "first_artist": str, "album_artist": str, "year": int, "cover": str}
)


@dataclass(frozen=True)
class Album:
    key: int
    artist: str
    title: str
    year: int | None = None
    cover: str | None = None


async def get(conn: Connection, keys: Iterable[int], viewer: Viewing) -> dict[int, Album]:
    """Those of the albums that the viewer may see. A year or cover may come from anyone in the audience."""
    query = select(albums.c.key, albums.c.artist, albums.c.title, albums.c.year, albums.c.cover).join(origins)
    query = query.where(among(albums.c.key, keys), origin_visible(viewer)).order_by(*origin_order(viewer))
    found: dict[int, Album] = {}
    for its, artist, title, year, cover in await conn.execute(query):
        first = found.get(its) or Album(its, artist, title)
        found[its] = Album(its, first.artist, first.title, first.year or year, first.cover or cover)
    return found


def of_play(alias: ColumnElement[int]) -> ColumnElement[int | None]:
    """The album key of a play's `alias`. If that names no album, the first one that the member knows the song by."""
    its, other = aliases.alias(), aliases.alias()
    same_song = (other.c.song == its.c.song) & (other.c.member == its.c.member) & (other.c.trust > Trust.SERVICE)
    first = select(other.c.album_key).where(same_song, other.c.album_key.is_not(None)).order_by(other.c.id).limit(1)
    either = func.coalesce(its.c.album_key, first.correlate(its).scalar_subquery())
    return select(either).where(its.c.id == alias).correlate_except(its).scalar_subquery()


async def add(conn: Connection, described: pl.DataFrame) -> None:
    """Store aliases' albums, given the columns of `DESCRIBED`.

    One that its origin has already only gains a year or cover that it lacks.
    """
    if (given := described.filter(pl.col("album") != "")).is_empty():
        return
    artist = pl.coalesce(pl.col("album_artist").replace("", None), "first_artist")
    known = pl.col("year").replace(0, None), pl.col("cover").replace("", None)
    rows = given.select("origin", *known, key="album_key", artist=artist, title="album")
    statement = insert(conn, albums)
    gaps = {name: func.coalesce(albums.c[name], statement.excluded[name]) for name in ("year", "cover")}
    filling = statement.on_conflict_do_update(index_elements=list(albums.primary_key), set_=gaps)
    merged = rows.group_by("key", "origin").agg(pl.all().drop_nulls().first())
    await bulk.insert(conn, filling, merged.sort("key", "origin"))


def as_frame(listed: Sequence[Alias]) -> pl.DataFrame:
    """The aliases' albums, for `add`, with nothing known of them but their names."""
    rows = [(alias.origin, alias.album, alias.album_key, alias.artists[0], None, None, None) for alias in listed]
    return pl.DataFrame(rows, DESCRIBED, orient="row")


async def fill(conn: Connection, member: int, album: int, cover: str | None, year: int | None = None) -> None:
    """Give a member's album the cover and year that a service found for it, where it has none."""
    theirs = albums.c.origin.in_(select(origins.c.id).where(origins.c.member == member))
    gaps = {"cover": func.coalesce(albums.c.cover, cover), "year": func.coalesce(albums.c.year, year)}
    await conn.execute(update(albums).where(albums.c.key == album, theirs).values(gaps))
