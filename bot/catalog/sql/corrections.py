"""The operator's corrections. Merges and splits last because they move the spellings and ids that find a song."""

from collections.abc import Collection

import polars as pl
from sqlalchemy import Column, Table, delete, exists, func, select, update

from bot.catalog.sql.facts import FACTS
from bot.catalog.sql.resolver import Spelling
from bot.catalog.sql.songs import first_artist
from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables import complete_schema, music
from bot.db.tables.music import playlist_songs, related_songs, reports, songs, spellings, spotify_ids
from bot.history import duplicates
from bot.history.sql import plays
from bot.members.sql import members
from recommender.names import artist_key, song_key


async def spellings_of(conn: Connection, song: int) -> list[tuple[Spelling, int]]:
    """Each spelling of the song, with the number of plays that were reported under it."""
    query = select(music.plays.c.spelling, func.count()).where(music.plays.c.song == song).group_by("spelling")
    counts = {row[0]: row[1] for row in await conn.execute(query)}
    stored = await conn.execute(select(spellings).where(spellings.c.song == song).order_by(spellings.c.id))
    return [(Spelling(*row), counts.get(row.id, 0)) for row in stored]


async def named(conn: Connection, names: Collection[tuple[str, str]]) -> set[int]:
    """Every song that has one of these artists and titles, namesakes included."""
    keys = [song_key(artist, title) for artist, title in names]
    return set(await conn.scalars(select(spellings.c.song).where(among(spellings.c.key, keys))))


async def merge(conn: Connection, song: int, into: int) -> None:
    gone, kept = [(await conn.execute(select(songs).where(songs.c.id == one))).one()._mapping for one in (song, into)]
    listeners = await _listeners(conn, song)
    doubled = await _fold_plays(conn, song, into, listeners)

    holds_both = select(playlist_songs.c.playlist).where(playlist_songs.c.song == into)
    await conn.execute(
        delete(playlist_songs).where(playlist_songs.c.song == song, playlist_songs.c.playlist.in_(holds_both))
    )
    for table in complete_schema().sorted_tables:
        for reference in table.foreign_keys:
            if reference.column is songs.c.id:
                await _repoint(conn, table, reference.parent, song, into)
    await conn.execute(delete(related_songs).where(related_songs.c.song == into, related_songs.c.other == into))
    await conn.execute(delete(songs).where(songs.c.id == song))

    gaps = {name: gone[name] for name in ("spotify_id", "duration_ms", *FACTS) if kept[name] is None}
    revision = await _announce(conn, listeners)
    public = gone["public"] or kept["public"]
    merged = update(songs).where(songs.c.id == into)
    await conn.execute(merged.values(**gaps, public=public, confirmed=True, revision=revision))
    await plays.settle(conn, doubled)


async def split(conn: Connection, song: int, leaving: Collection[Spelling], staying: Collection[Spelling]) -> int:
    """Make a new song of the `leaving` spellings, with their ids, plays and playlist rows. Returns its id."""
    revision = await _announce(conn, await _listeners(conn, song))
    [new] = await bulk.new_ids(conn, songs, 1)
    public = await conn.scalar(select(songs.c.public).where(songs.c.id == song))
    await conn.execute(songs.insert().values(id=new, public=public, revision=revision, **_identity(leaving)))
    await conn.execute(update(songs).where(songs.c.id == song).values(revision=revision, **_identity(staying)))

    moved = [spelling.id for spelling in leaving]
    its_ids = [spelling.spotify_id for spelling in leaving if spelling.spotify_id]
    await conn.execute(update(spellings).where(among(spellings.c.id, moved)).values(song=new))
    await conn.execute(update(spotify_ids).where(among(spotify_ids.c.spotify_id, its_ids)).values(song=new))
    for table in (music.plays, playlist_songs):
        await conn.execute(update(table).where(table.c.song == song, among(table.c.spelling, moved)).values(song=new))
    # A play that moved keeps no report's claim to a spelling that stayed, nor the reverse.
    for owner, foreign in ((new, [spelling.id for spelling in staying]), (song, moved)):
        its_plays = reports.c.play.in_(select(music.plays.c.id).where(music.plays.c.song == owner))
        await conn.execute(update(reports).where(its_plays, among(reports.c.spelling, foreign)).values(spelling=None))
    catalogs = await conn.scalars(select(music.catalog_songs.c.origin).where(music.catalog_songs.c.song == song))
    await bulk.append(conn, music.catalog_songs, pl.DataFrame([{"song": new, "origin": one} for one in catalogs]))
    return new


async def rename(conn: Connection, to: Spelling) -> None:
    """Show the spelling's song under that name, which no file or status then changes."""
    revision = await _announce(conn, await _listeners(conn, to.song))
    await conn.execute(
        update(songs).where(songs.c.id == to.song).values(**_name(to), confirmed=True, revision=revision)
    )


async def _listeners(conn: Connection, song: int) -> list[int]:
    return list(await conn.scalars(select(music.plays.c.member).where(music.plays.c.song == song).distinct()))


async def _announce(conn: Connection, listeners: list[int]) -> int:
    """Tell running models, and return the revision for the songs that change."""
    await members.touch(conn, *listeners)
    await state.bump(conn, state.Counter.CATALOG)
    return await state.bump(conn, state.Counter.SONGS)


async def _fold_plays(conn: Connection, song: int, into: int, listeners: list[int]) -> list[int]:
    """Where both songs have the same play, leave one with the reports of both. Returns the plays left."""
    theirs = among(music.plays.c.member, listeners)
    going, staying = [await plays.stored_reports(conn, music.plays.c.song == one, theirs) for one in (song, into)]
    # By the richest reports alone: in one that gives only the minute, two plays may well share it.
    same_moment = duplicates.richest(going).rename({"play": "row"})
    same_moment = same_moment.join(duplicates.richest(staying), on=["member", "ended_ms"]).select("row", "play")
    going = going.with_columns(song=pl.lit(into, pl.Int64)).rename({"play": "row"})
    # One origin's word for two plays at different times stands.
    alike = duplicates.pair(going, staying)
    shared = alike.join(going.select("row", "origin"), on="row").join(staying, on=["play", "origin"])
    pairs = pl.concat([same_moment, alike.join(shared, on="row", how="anti")]).unique("row", keep="first")

    carried = going.join(pairs, on="row").join(staying, on=["play", "origin"], how="anti").unique(["play", "origin"])
    await conn.execute(delete(music.plays).where(among(music.plays.c.id, pairs["row"])))
    await bulk.append(conn, reports, carried)
    return pairs["play"].to_list()


async def _repoint(conn: Connection, table: Table, column: Column[int], song: int, into: int) -> None:
    """Rows that would then repeat a primary key stay behind, and go with the song."""
    statement = update(table).where(column == song).values({column: into})
    if column.primary_key:
        twin = table.alias()
        same_key = (twin.c[key.name] == (into if key is column else key) for key in table.primary_key)
        statement = statement.where(~exists().where(*same_key))
    await conn.execute(statement)


def _name(spelling: Spelling) -> dict[str, object]:
    return {"artist": first_artist(spelling.artist), "artist_key": artist_key(spelling.artist), "title": spelling.title}


def _identity(its: Collection[Spelling]) -> dict[str, object]:
    return {
        **_name(min(its)),
        "confirmed": False,
        "spotify_id": next((spelling.spotify_id for spelling in its if spelling.spotify_id), None),
        "duration_ms": next((spelling.duration_ms for spelling in its if spelling.duration_ms), None),
    }
