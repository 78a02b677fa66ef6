"""Moving aliases to another song, with the plays, playlist rows and choices that go with them."""

from collections.abc import Mapping, Sequence

import polars as pl
from sqlalchemy import Column, ColumnElement, Table, delete, exists, select, update

from bot.catalog.sql import aliases as aliases_sql
from bot.catalog.sql import song_keys
from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among, frame
from bot.db.tables import complete_schema, music
from bot.db.tables.music import aliases, playlist_songs, reports, songs
from bot.history import duplicates
from bot.history.sql import plays
from bot.members.sql import members

MOVE = dict.fromkeys(("alias", "member", "song"), pl.Int64)
FOLLOW_THEIR_ALIAS = {aliases, music.plays, playlist_songs, music.credits}


async def move_songs(conn: Connection, moves: Sequence[tuple[int, int, int]]) -> None:
    """For each member, song and target, in order: move all that the member has of the song to the target."""
    if not moves:
        return
    held = await aliases_sql.where(
        conn,
        among(aliases.c.song, {song for _, song, _ in moves}),
        among(aliases.c.member + 0, {member for member, _, _ in moves}),
    )
    targets: dict[tuple[int | None, int], int] = {}
    for member, song, target in reversed(moves):
        targets[member, song] = targets.get((member, target), target)
    await move(conn, {one.id: targets[one.member, one.song] for one in held if (one.member, one.song) in targets})


async def move(conn: Connection, targets: Mapping[int, int]) -> None:
    """Move each alias, by id, to a song. Where a member then has one play twice, the two become one."""
    query = select(aliases.c.id, aliases.c.member, aliases.c.song).where(among(aliases.c.id, targets))
    moving = await frame(conn, query, MOVE)
    moving = moving.with_columns(target=pl.Series([targets[alias] for alias in moving["alias"]], dtype=pl.Int64))
    moving = moving.filter(pl.col("song") != pl.col("target"))
    if moving.is_empty():
        return
    await bulk.overwrite(conn, aliases, moving.select(id="alias", song="target"))
    # One song at a time into each target, so that each meets the plays that came before it.
    turns = moving.with_columns(turn=pl.col("song").rank("dense").over("member", "target"))
    for part in turns.drop_nulls("member").partition_by("turn"):
        await _move_plays(conn, part)
    await _move_playlist_rows(conn, moving)

    owned = moving.drop_nulls("member").select("member", "song", "target").unique(maintain_order=True)
    await _move_choices(conn, owned)
    await aliases_sql.refresh_credits(conn, {(row[0], song) for row in owned.rows() for song in row[1:]})
    await members.touch(conn, *owned["member"].unique())
    await state.bump(conn, state.Counter.CATALOG)
    await song_keys.touch(conn, {*moving["song"], *moving["target"]}, await state.bump(conn, state.Counter.SONGS))


def references() -> list[tuple[Table, Column[int]]]:
    """Each column that refers to a song and does not move with an alias."""
    tables = [table for table in complete_schema().sorted_tables if table not in FOLLOW_THEIR_ALIAS]
    return [(table, key.parent) for table in tables for key in table.foreign_keys if key.column is songs.c.id]


async def repoint(conn: Connection, column: Column[int], song: int, into: int, *only: ColumnElement[bool]) -> None:
    """Make rows refer to `into`. Those that would then repeat a primary key are deleted."""
    table = column.table
    statement = update(table).where(column == song, *only).values({column: into})
    if column.primary_key:
        twin = table.alias()
        same_key = (twin.c[key.name] == (into if key is column else key) for key in table.primary_key)
        statement = statement.where(~exists().where(*same_key))
    await conn.execute(statement)
    await conn.execute(delete(table).where(column == song, *only))


async def _move_plays(conn: Connection, moving: pl.DataFrame) -> None:
    table = music.plays.c
    theirs, moved = among(table.member + 0, moving["member"].unique()), among(table.alias, moving["alias"])
    on_the_way = (among(table.song, moving["song"].unique()), theirs, moved)
    found = await frame(conn, select(table.id, table.alias).where(*on_the_way), {"play": pl.Int64, "alias": pl.Int64})
    targets = found.join(moving, on="alias").select("play", song="target")
    going = (await plays.stored_reports(conn, *on_the_way)).drop("song").join(targets, on="play")
    staying = await plays.stored_reports(conn, among(table.song, moving["target"].unique()), theirs, ~moved)
    pairs = duplicates.same_plays(going, staying)

    carried = going.rename({"play": "row"}).join(pairs, on="row").join(staying, on=["play", "origin"], how="anti")
    await conn.execute(delete(reports).where(among(reports.c.play, pairs["row"])))
    await conn.execute(delete(music.plays).where(among(table.id, pairs["row"])))
    await bulk.append(conn, reports, carried.unique(["play", "origin"]))
    await bulk.overwrite(conn, music.plays, targets.rename({"play": "id"}))
    await plays.settle(conn, pairs["play"].to_list())


async def _move_playlist_rows(conn: Connection, moving: pl.DataFrame) -> None:
    """A song counts once in a playlist, so a row whose target is there already goes."""
    rows = playlist_songs.c
    schema = dict.fromkeys(("playlist", "position", "song", "alias"), pl.Int64)
    query = select(*(rows[name] for name in schema)).where(among(rows.song, {*moving["song"], *moving["target"]}))
    listed = (await frame(conn, query, schema)).join(moving.select("alias", "target"), on="alias", how="left")
    listed = listed.with_columns(song=pl.coalesce("target", "song"), moves=pl.col("target").is_not_null())
    listed = listed.sort("moves", "position").with_columns(first=pl.struct("playlist", "song").is_first_distinct())
    for (playlist,), repeats in listed.filter("moves", ~pl.col("first")).group_by("playlist"):
        await conn.execute(
            delete(playlist_songs).where(rows.playlist == playlist, among(rows.position, repeats["position"]))
        )
    await bulk.overwrite(conn, playlist_songs, listed.filter("moves", "first").select("playlist", "position", "song"))


async def _move_choices(conn: Connection, owned: pl.DataFrame) -> None:
    """A member's likes, rests and votes follow once the member has no alias left on the song."""
    pair = {"member": pl.Int64, "song": pl.Int64}
    left = select(aliases.c.member, aliases.c.song).where(among(aliases.c.song, owned["song"]))
    owned = owned.join(await frame(conn, left, pair), on=list(pair), how="anti", maintain_order="left")
    for table, column in references():
        if "member" in table.c:
            chosen = await frame(conn, select(table.c.member, column).where(among(column, owned["song"])), pair)
            for member, song, target in owned.join(chosen, on=list(pair), how="semi", maintain_order="left").rows():
                await repoint(conn, column, song, target, table.c.member == member)
