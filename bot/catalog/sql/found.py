"""What outside services found for one member. It is kept with that member, so it tells others nothing of them."""

from collections.abc import Iterable

import polars as pl
from sqlalchemy import func, select

from bot.catalog import names
from bot.catalog.sql import aliases as aliases_sql
from bot.catalog.sql import facts, resolver
from bot.db.database import Connection
from bot.db.statements import among, insert
from bot.db.tables.members import opinions
from bot.db.tables.music import aliases, found_facts, origins, song_keys
from bot.history.sources import Source

FOUND = ("spotify_id", "cover", "year")


async def store(conn: Connection, member: int, rows: pl.DataFrame) -> pl.Series:
    """Keep a service's songs that were picked for the member, or that they named. Returns the song of each row.

    Rows have artist and title, and may have the rest of `DESCRIPTION` and any of `DETAILS` and `FACTS`. The member must
    be stored. Their audience may then see the songs, which are neither autocompleted nor made public.
    """
    origin = await resolver.standing_origin(conn, member, Source.SERVICE)
    rows = rows.with_columns(origin=pl.lit(origin))
    rows = rows.with_columns(song=(await resolver.identify(conn, rows))["song"])
    await share(conn, rows)
    await attach(conn, member, rows.drop("spotify_id", strict=False))
    return rows["song"]


async def share(conn: Connection, rows: pl.DataFrame) -> None:
    """Keep for everyone the `FACTS` that a service gave for each `song` under its `artist` and `title`.

    A member may know a shared song by a name that it does not stand for. Answers about such a name are dropped.
    """
    asked = rows.select("artist", "title").rows()
    keys = [names.song_key(names.listed(artist)[0], names.title_key(title)) for artist, title in asked]
    query = select(song_keys.c.key, song_keys.c.song).where(among(song_keys.c.key, keys))
    standing = {(key, song) for key, song in await conn.execute(query)}
    await facts.describe(conn, rows.filter([pair in standing for pair in zip(keys, rows["song"], strict=True)]))


async def attach(conn: Connection, member: int, rows: pl.DataFrame) -> None:
    """Keep any of `FOUND` for each `song` that the member still has a name for, where nothing was found before."""
    given = [name for name in FOUND if name in rows.columns]
    if not given:
        return
    rows = rows.filter(pl.any_horizontal(pl.col(given).is_not_null())).unique("song", keep="first")
    held = await conn.scalars(
        select(aliases.c.song).where(among(aliases.c.song, rows["song"]), aliases.c.member == member)
    )
    if values := rows.filter(pl.col("song").is_in(list(held))).select("song", *given, member=pl.lit(member)).to_dicts():
        statement = insert(conn, found_facts)
        gaps = {name: func.coalesce(found_facts.c[name], statement.excluded[name]) for name in given}
        await conn.execute(statement.on_conflict_do_update(index_elements=["song", "member"], set_=gaps), values)


async def holding_over(conn: Connection, most: int) -> list[tuple[int, int]]:
    """Each member who has more than `most` found songs, with the origin that holds them."""
    size = select(func.count()).where(aliases.c.origin == origins.c.id).scalar_subquery()
    query = select(origins.c.member, origins.c.id).where(origins.c.source == Source.SERVICE, size > most)
    return [(member, origin) for member, origin in await conn.execute(query) if member is not None]


async def forget_oldest(conn: Connection, member: int, origin: int, keep: int, spared: Iterable[int]) -> None:
    """Forget all but the newest `keep` of a member's found songs, apart from `spared` and those with a verdict."""
    newest = select(aliases.c.id).where(aliases.c.origin == origin).order_by(aliases.c.id.desc()).limit(keep)
    judged = select(opinions.c.song).where(opinions.c.member == member)
    unused = (aliases.c.id.not_in(newest), aliases.c.song.not_in(judged), ~among(aliases.c.song, spared))
    await aliases_sql.remove(conn, aliases.c.origin == origin, *unused)
    await aliases_sql.drop_unused_names(conn, origin)
