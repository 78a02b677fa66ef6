"""Everything that is stored of one member, for their export."""

from typing import Any

import polars as pl
from sqlalchemy import Column, ColumnElement, LargeBinary, Table, select

from bot.catalog import names
from bot.catalog.aliases import Trust
from bot.catalog.sql import facts, songs
from bot.catalog.sql.viewer import Viewer
from bot.db.database import Connection
from bot.db.statements import frame
from bot.db.tables import complete_schema, music
from bot.db.tables.members import members
from bot.db.tables.suggestions import suggestions
from bot.members.sql import members as members_sql
from bot.outcomes.sql import with_outcomes

# Written in a shape of their own, which `plays` and `playlist_rows` give.
SHAPED = {music.plays, music.reports, music.playlists, music.playlist_songs}
SHAPED |= {music.aliases, music.alias_facts, music.artists, music.albums, music.credits}
REFERENCE = {"song": pl.Int64, "alias": pl.Int64}


async def plays(conn: Connection, member: int) -> pl.DataFrame:
    schema = {**REFERENCE, "ended_ms": pl.Int64, "played_ms": pl.Int64, "skipped": pl.Boolean, "source": pl.String}
    table = music.plays.c
    query = select(*(table[name] for name in schema)).where(table.member == member).order_by(table.ended_ms, table.id)
    return await _described(conn, member, await frame(conn, query, schema))


async def playlist_rows(conn: Connection, member: int) -> pl.DataFrame:
    rows, lists = music.playlist_songs.c, music.playlists.c
    query = select(rows.song, rows.alias, lists.id, lists.name).join(music.playlists)
    query = query.where(lists.member == member, lists.replaced_by.is_(None)).order_by(lists.id, rows.position)
    return await _described(
        conn, member, await frame(conn, query, {**REFERENCE, "playlist": pl.Int64, "name": pl.String})
    )


async def other_rows(conn: Connection, member: int) -> dict[str, list[dict[str, Any]]]:
    """By table, every other row that erasing the member would delete, without passwords and tokens."""
    found, viewer = {}, Viewer(member, await members_sql.audience(conn, member))
    for table in complete_schema().sorted_tables:
        if table not in SHAPED and (theirs := _belonging(table, member)) is not None:
            columns = [column for column in table.c if not _is_secret(column) and column is not members.c.revision]
            query = select(*columns).where(theirs).order_by(*table.primary_key)
            query = with_outcomes(theirs) if table is suggestions else query
            if rows := [row._asdict() for row in await conn.execute(query)]:
                found[table.name] = await _with_song_names(conn, viewer, rows) if "song" in table.c else rows
    if rows := (await facts.of_member(conn, member)).to_dicts():
        found["song_facts"] = await _with_song_names(conn, viewer, rows)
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


async def _with_song_names(conn: Connection, viewer: Viewer, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """In an order that owes nothing to songs' ids, which depend on what others have played."""
    known = await songs.get(conn, {row["song"] for row in rows if row["song"]}, viewer)
    named = {song.id: {name: getattr(song, name) for name in songs.DESCRIPTION} for song in known.values()}
    rows = [row | named.get(row["song"], {}) for row in rows]
    return sorted(rows, key=lambda row: [str(value) for name, value in row.items() if name != "song"])


async def _described(conn: Connection, member: int, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with each song as it was reported, and a missing length from the member's other aliases of it."""
    alias, album = music.aliases.c, music.albums.c
    query = select(alias.id, alias.song, *(alias[name] for name in songs.DESCRIPTION), alias.credit, alias.track_number)
    query = query.add_columns(album.artist, album.year, album.cover).order_by(alias.id)
    query = query.outerjoin(music.albums, (album.key == alias.album_key) & (album.origin == alias.origin))
    theirs = alias.origin.in_(select(music.origins.c.id).where(music.origins.c.member == member))
    details = {"artists": pl.String, "track_number": pl.Int64, "album_artist": pl.String, "year": pl.Int64}
    schema = {"alias": pl.Int64, "song": pl.Int64, **songs.DESCRIPTION, **details, "cover": pl.String}
    reported = await frame(conn, query.where(theirs, alias.trust > Trust.SERVICE), schema)
    reported = reported.with_columns(
        pl.col("album").replace("", None),
        pl.col("duration_ms").fill_null(pl.col("duration_ms").drop_nulls().first().over("song")),
        pl.col("artists").str.split(names.SEPARATOR),
    )
    return rows.join(reported.drop("song"), on="alias", how="left", maintain_order="left").drop(*REFERENCE)
