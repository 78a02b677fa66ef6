"""Everything that is stored of one member, for their export."""

from typing import Any

import polars as pl
from sqlalchemy import Column, ColumnElement, LargeBinary, Table, func, select

from bot.catalog.sql import songs
from bot.db.database import Connection
from bot.db.statements import among, frame
from bot.db.tables import complete_schema, music
from bot.db.tables.members import members

# Written in a shape of their own, which `plays` and `playlist_rows` give.
SHAPED = {music.plays, music.reports, music.playlists, music.playlist_songs}
REFERENCE = {"song": pl.Int64, "spelling": pl.Int64}


async def plays(conn: Connection, member: int) -> pl.DataFrame:
    schema = {**REFERENCE, "ended_ms": pl.Int64, "played_ms": pl.Int64, "skipped": pl.Boolean, "source": pl.String}
    table = music.plays.c
    query = select(*(table[name] for name in schema)).where(table.member == member).order_by(table.ended_ms, table.id)
    return await _described(conn, await frame(conn, query, schema))


async def playlist_rows(conn: Connection, member: int) -> pl.DataFrame:
    rows, lists = music.playlist_songs.c, music.playlists.c
    query = select(rows.song, rows.spelling, lists.id, lists.name).join(music.playlists)
    query = query.where(lists.member == member, lists.replaced_by.is_(None)).order_by(lists.id, rows.position)
    return await _described(conn, await frame(conn, query, {**REFERENCE, "playlist": pl.Int64, "name": pl.String}))


async def other_rows(conn: Connection, member: int) -> dict[str, list[dict[str, Any]]]:
    """By table, every other row that erasing the member would delete, without passwords and tokens."""
    found = {}
    for table in complete_schema().sorted_tables:
        if table not in SHAPED and (theirs := _belonging(table, member)) is not None:
            query = select(*(column for column in table.c if not _is_secret(column))).where(theirs)
            if rows := [row._asdict() for row in await conn.execute(query)]:
                found[table.name] = await _with_song_names(conn, rows) if "song" in table.c else rows
    return found


def _belonging(table: Table, member: int) -> ColumnElement[bool] | None:
    if table is members:
        return members.c.id == member
    if "member" in table.c:
        return table.c.member == member
    for reference in table.foreign_keys:
        parent = reference.column.table
        if reference.ondelete == "CASCADE" and (theirs := _belonging(parent, member)) is not None:
            return reference.parent.in_(select(reference.column).where(theirs))
    return None


def _is_secret(column: Column[Any]) -> bool:
    return isinstance(column.type, LargeBinary) or any(word in column.name for word in ("token", "secret", "verifier"))


async def _with_song_names(conn: Connection, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    known = await songs.get(conn, {row["song"] for row in rows if row["song"]})
    names = {song.id: {name: value for name, value in vars(song).items() if name != "id"} for song in known.values()}
    return [row | names.get(row["song"], {}) for row in rows]


async def _described(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with each song as it was reported, or else as it is stored."""
    spelled, song = music.spellings.c, music.songs.c
    length = func.coalesce(spelled.duration_ms, song.duration_ms)
    query = select(spelled.id, spelled.artist, spelled.title, spelled.album, spelled.spotify_id, length)
    query = query.join(music.songs).where(among(spelled.id, rows["spelling"].drop_nulls().unique()))
    reported = await frame(conn, query, {"spelling": pl.Int64, **songs.DESCRIPTION})

    plain = {name: dtype for name, dtype in songs.DESCRIPTION.items() if name != "album"}
    unspelled = rows.filter(pl.col("spelling").is_null())["song"].unique()
    query = select(song.id, *(song[name] for name in plain)).where(among(song.id, unspelled))
    stored = await frame(conn, query, {"song": pl.Int64, **plain})

    rows = rows.join(reported, on="spelling", how="left", maintain_order="left")
    rows = rows.join(stored, on="song", how="left", maintain_order="left", suffix="_stored")
    rows = rows.with_columns(
        *(pl.coalesce(name, f"{name}_stored") for name in plain), pl.col("album").replace("", None)
    )
    return rows.drop(*REFERENCE, *(f"{name}_stored" for name in plain))
