"""Albums, as each origin describes them and as a viewer may see them."""

from collections.abc import Iterable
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

__all__ = ["Album", "add", "fill", "get", "key", "of_play", "row"]

ROW = pl.Schema({"key": int, "origin": int, "artist": str, "title": str, "year": int, "cover": str})
Row = tuple[int | None, int, str, str, int | None, str | None]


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


def row(alias: Alias, artist: str | None = None, year: int | None = None, cover: str | None = None) -> Row:
    """The album of an alias that has one, for `add`."""
    return alias.album_key, alias.origin, artist or alias.artists[0], alias.album, year or None, cover or None


async def add(conn: Connection, rows: Iterable[Row]) -> None:
    """Store albums. One that its origin has already only gains a year or cover that it lacks."""
    if given := list(rows):
        merged = pl.DataFrame(given, ROW, orient="row").group_by("key", "origin").agg(pl.all().drop_nulls().first())
        statement = insert(conn, albums)
        gaps = {name: func.coalesce(albums.c[name], statement.excluded[name]) for name in ("year", "cover")}
        filling = statement.on_conflict_do_update(index_elements=list(albums.primary_key), set_=gaps)
        await bulk.insert(conn, filling, merged.sort("key", "origin"))


async def fill(conn: Connection, member: int, album: int, cover: str | None, year: int | None = None) -> None:
    """Give a member's album the cover and year that a service found for it, where it has none."""
    theirs = albums.c.origin.in_(select(origins.c.id).where(origins.c.member == member))
    gaps = {"cover": func.coalesce(albums.c.cover, cover), "year": func.coalesce(albums.c.year, year)}
    await conn.execute(update(albums).where(albums.c.key == album, theirs).values(gaps))
