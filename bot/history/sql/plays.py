"""One play, once, however many origins report it."""

from collections.abc import Collection
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, delete, exists, select, update

from bot.clock import DAY_MS, HOUR_MS
from bot.db import bulk
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import aliases, origins, plays, reports
from bot.history import duplicates
from bot.history.sources import Source
from bot.members.sql import members

SAID = {"ended_ms": pl.Int64, "played_ms": pl.Int64, "skipped": pl.Boolean, "alias": pl.Int64}
REPORT = {"member": pl.Int64, "origin": pl.Int64, "song": pl.Int64, **SAID}
REPORT |= dict.fromkeys(["started_ms", "logged_ms", "ref"], pl.Int64)
STORED: dict[str, Any] = {**REPORT, "play": pl.Int64, "source": pl.String}
PLAY: dict[str, Any] = {"id": pl.Int64, "member": pl.Int64, "song": pl.Int64, **SAID, "source": pl.String}
IDENTITY = ["origin", "song", "ended_ms", "played_ms"]
BY_ALIAS = ["alias", "ended_ms", "played_ms"]
READ_AT_ONCE_MS = 365 * DAY_MS  # decoding a long history in one piece would hold up the event loop
LIVE = [Source.PRESENCE, Source.PLAYER]  # models read their new plays without reloading a history


async def report(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    """Store what origins say was played, and return the plays that are new, with the columns of `PLAY`.

    Rows have member, origin, its source, song, alias and ended_ms, and may have played_ms, skipped, started_ms,
    logged_ms and ref. For a scrobble, give its own time as ended_ms and no played_ms. A ref, the millisecond at which
    a listen was first seen, names it within its origin: a later report of it replaces the earlier.
    Members are touched when anything but a `LIVE` source changes their history.
    """
    absent = (pl.lit(None).alias(name) for name in REPORT if name not in rows.columns)
    given = rows.with_columns(absent).select(*REPORT, "source").cast(pl.Schema(REPORT))

    added = [pl.DataFrame(schema=PLAY)]
    # One origin of a member at a time, so that each sees what the one before it stored.
    turns = given.with_columns(turn=pl.col("origin").rank("dense").over("member"), live=pl.col("ref").is_not_null())
    for part in turns.partition_by("turn", "live", include_key=False):
        added.append(await _store(conn, part))
    return pl.concat(added)


async def settle(conn: Connection, ids: Collection[int]) -> set[int]:
    """Make these plays say what their richest reports do, or go if they have none. Returns whose plays changed."""
    if not ids:
        return set()
    chosen = among(plays.c.id, ids)
    unreported = delete(plays).where(chosen, ~exists().where(reports.c.play == plays.c.id))
    emptied = set(await conn.scalars(unreported.returning(plays.c.member)))
    best = duplicates.richest(await stored_reports(conn, chosen)).rename({"play": "id"}).select(list(PLAY))
    current = await bulk.read(conn, select(*(plays.c[name] for name in PLAY)).where(chosen), PLAY)
    changed = best.join(current, on=list(PLAY), how="anti", nulls_equal=True)
    await bulk.overwrite(conn, plays, changed.drop("member", "song"))
    # After a split, two reports of one play can name different songs.
    its_song = select(aliases.c.song).where(aliases.c.id == plays.c.alias).scalar_subquery()
    await conn.execute(
        update(plays).where(among(plays.c.id, changed["id"]), plays.c.song != its_song).values(song=its_song)
    )
    return emptied | set(changed["member"])


async def forget_outcome(conn: Connection, member: int, origin: int, at_ms: int) -> set[int]:
    """Make it unknown whether the origin's scrobble of that time was skipped. Returns whose plays changed."""
    near = plays.c.member == member, plays.c.ended_ms.between(at_ms - HOUR_MS, at_ms + HOUR_MS)
    scrobble = reports.c.origin == origin, reports.c.ended_ms == at_ms, reports.c.played_ms.is_(None)
    ids = (await stored_reports(conn, *near, *scrobble))["play"].to_list()
    await conn.execute(
        update(reports).where(reports.c.origin == origin, among(reports.c.play, ids)).values(skipped=None)
    )
    return await settle(conn, ids)


async def stored_reports(conn: Connection, *conditions: ColumnElement[bool]) -> pl.DataFrame:
    elsewhere = {"member": plays.c.member, "song": plays.c.song, "source": origins.c.source}
    columns = (elsewhere[name] if name in elsewhere else reports.c[name] for name in STORED)
    joined = plays.join(reports).join(origins, origins.c.id == reports.c.origin)
    return await bulk.read(conn, select(*columns).select_from(joined).where(*conditions), STORED)


async def _store(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    live = rows["ref"].is_not_null().all()
    rows = await _resume(conn, rows) if live else rows.filter(pl.struct(IDENTITY).is_first_distinct())
    new, changed = await _confirm(conn, rows, await _nearby(conn, rows, others_only=live))

    ids = await bulk.new_id_column(conn, plays, new.height)
    new = new.with_columns(id=ids, play=ids)
    await bulk.append_to_each(conn, [plays, reports], new)

    changed.update(new["member"].unique())
    if touched := changed & set(rows.filter(~pl.col("source").is_in(LIVE))["member"].unique()):
        await members.touch(conn, *touched)
    return new.select(list(PLAY))


async def _confirm(conn: Connection, rows: pl.DataFrame, nearby: pl.DataFrame) -> tuple[pl.DataFrame, set[int]]:
    """Store the reports of plays that are known already. Returns the other rows, and whose plays became richer."""
    if nearby.is_empty():
        return rows, set()
    own = nearby.join(rows, on="origin", how="semi")
    rows = rows.join(own, on=IDENTITY, how="anti", nulls_equal=True, maintain_order="left")
    rows = rows.join(own.drop_nulls("alias"), on=BY_ALIAS, how="anti", nulls_equal=True, maintain_order="left")
    rows, changed = await _add_to_plays(conn, rows, nearby.join(own, on="play", how="anti"))
    # An old export may list two plays that have since proved to be two reports of one.
    same = ["member", *IDENTITY[1:]]
    exported = rows.filter(source=Source.AUXCORD).join(nearby, on=same, how="semi", nulls_equal=True)
    return rows.join(exported, on=["source", *same], how="anti", nulls_equal=True, maintain_order="left"), changed


async def _add_to_plays(conn: Connection, rows: pl.DataFrame, others: pl.DataFrame) -> tuple[pl.DataFrame, set[int]]:
    """As `_confirm`, given the reports of the plays that only other origins have."""
    if others.is_empty():
        return rows, set()
    numbered = rows.with_columns(row=pl.int_range(pl.len()))
    pairs = duplicates.pair(numbered, others)
    known = numbered.join(pairs, on="row").select(list(STORED)).sort("play")
    await bulk.append(conn, reports, known)

    best = duplicates.richest(pl.concat([others.join(known, on="play", how="semi"), known]))
    richer = best.join(known, on=["play", "origin"], how="semi").sort("play")
    await bulk.overwrite(conn, plays, richer.select(*SAID, "source", id="play"))
    return numbered.join(pairs, on="row", how="anti", maintain_order="left").drop("row"), set(richer["member"].unique())


async def _resume(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    """Update the listens that were reported before. Returns the other rows."""
    start = pl.coalesce("started_ms", pl.col("ended_ms") - pl.col("played_ms"))
    rows = rows.with_columns(started_ms=start.min().over("origin", "ref"))
    rows = rows.unique(["origin", "ref"], keep="last", maintain_order=True)

    # Searched as a range and only checked (+ 0) as a list, or every ref would be tried against every origin.
    parts = []
    for group in rows.with_columns(hour=pl.col("ref") // HOUR_MS).partition_by("hour"):
        query = select(reports.c.origin, reports.c.ref, reports.c.play, reports.c.started_ms).where(
            among(reports.c.origin, group["origin"].unique()),
            reports.c.ref.between(group["ref"].min(), group["ref"].max()),
            among(reports.c.ref + 0, group["ref"]),
        )
        parts.append(await bulk.read(conn, query, dict.fromkeys(["origin", "ref", "play", "first_start"], pl.Int64)))
    earlier = pl.concat(parts)
    if earlier.is_empty():
        return rows

    again = rows.join(earlier, on=["origin", "ref"])
    again = again.select("play", "origin", *SAID, started_ms=pl.min_horizontal("started_ms", "first_start"))
    await bulk.overwrite(conn, reports, again)
    await settle(conn, again["play"].to_list())
    return rows.join(earlier, on=["origin", "ref"], how="anti", maintain_order="left")


async def _nearby(conn: Connection, rows: pl.DataFrame, others_only: bool) -> pl.DataFrame:
    """Every report of the stored plays that these rows could describe."""
    # Members whose rows lie in the same hours share a query, so one late row does not widen everyone's search.
    hours = pl.col("earliest", "latest") // HOUR_MS
    parts = [pl.DataFrame(schema=STORED)]
    for _, group in duplicates.reach(rows).group_by(hours.name.suffix("_hour")):
        conditions = [among(plays.c.member, group["member"])]
        if others_only:
            mine = reports.alias()
            live_origins = among(mine.c.origin + 0, rows["origin"].unique())  # + 0: check, do not search by it
            conditions.append(~exists().where(mine.c.play == plays.c.id, live_origins))
        earliest, latest = group.select(pl.min("earliest"), pl.max("latest")).row(0)
        for start in range(earliest, latest + 1, READ_AT_ONCE_MS):
            during = plays.c.ended_ms.between(start, min(start + READ_AT_ONCE_MS - 1, latest))
            parts.append(await stored_reports(conn, during, *conditions))
    return pl.concat(parts)
