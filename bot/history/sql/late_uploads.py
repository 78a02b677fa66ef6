"""Spotify's offline plays, which it logs when the device is next online.

Only the extended history gives their real time. The one-year history has the time of upload, and so do the first
release's imports. A report keeps that time as `logged_ms`, so the files agree in whichever order they are imported.
"""

import polars as pl
from sqlalchemy import delete

from bot.clock import MINUTE_MS
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import origins, plays, reports
from bot.history.sources import Source
from bot.history.sql.plays import report, settle, stored_reports
from bot.members.sql import members

SPOTIFY = (Source.SPOTIFY_EXTENDED, Source.SPOTIFY_ACCOUNT)
SAME_PLAY = ["member", "song", "played_ms"]


async def reconcile(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    """Takes rows for `report` that also have `source` and `logged_ms`, and returns them at their real times."""
    if (late := rows.filter(pl.col("logged_ms").is_not_null())).height:
        await _move_stored(conn, late)
    if (year := rows.filter(source=Source.SPOTIFY_ACCOUNT)).is_empty():
        return rows
    known = await _stored_late(conn, year["member"], year["ended_ms"])
    return pl.concat([rows.filter(pl.col("source") != Source.SPOTIFY_ACCOUNT), _at_real_times(year, known)])


async def _move_stored(conn: Connection, late: pl.DataFrame) -> None:
    """Move the reports that other imports stored at the upload time of one of the `late` rows."""
    its_plays = among(plays.c.member, late["member"].unique()), among(plays.c.ended_ms, _stamps(late)["stamp"])
    stored = await stored_reports(conn, *its_plays, origins.c.source.in_(SPOTIFY), reports.c.logged_ms.is_(None))
    # An import that has the late play already did not misread it: the song was also played at the time of upload.
    known = await _stored_late(conn, late["member"], late["logged_ms"])
    stored = stored.join(known.with_columns(ended_ms="logged_ms"), on=["origin", "ended_ms", *SAME_PLAY], how="anti")
    moved = _at_real_times(stored, late).drop_nulls("logged_ms")
    if moved.is_empty():
        return
    # Reported afresh, so that each meets whatever else is stored at its real time.
    for (origin,), rows in moved.group_by("origin"):
        await conn.execute(delete(reports).where(reports.c.origin == origin, among(reports.c.play, rows["play"])))
    await settle(conn, moved["play"].to_list())
    await report(conn, moved.drop("started_ms").sort("ended_ms"))
    await members.touch(conn, *moved["member"].unique())


async def _stored_late(conn: Connection, listeners: pl.Series, times: pl.Series) -> pl.DataFrame:
    """The members' reports of plays that were uploaded late, at about these times."""
    logged = reports.c.logged_ms.between((times - MINUTE_MS).min(), (times + MINUTE_MS).max())
    return await stored_reports(conn, among(origins.c.member, listeners.unique()), logged)


def _at_real_times(rows: pl.DataFrame, late: pl.DataFrame) -> pl.DataFrame:
    """The rows, with the real time and `logged_ms` where one ends at the upload time of a `late` play."""
    real = _stamps(late).sort("ended_ms").unique([*SAME_PLAY, "stamp"], keep="first")
    real = real.select(*SAME_PLAY, ended_ms="stamp", real_ms="ended_ms", upload_ms="logged_ms")
    found = rows.join(real, on=[*SAME_PLAY, "ended_ms"], how="left", maintain_order="left")
    return found.with_columns(ended_ms=pl.coalesce("real_ms", "ended_ms"), logged_ms="upload_ms").select(rows.columns)


def _stamps(late: pl.DataFrame) -> pl.DataFrame:
    """A row for each `stamp` that a file may give an upload: its exact time, or the minute before or after it."""
    minute = pl.col("logged_ms") // MINUTE_MS * MINUTE_MS
    return pl.concat(late.with_columns(stamp=stamp) for stamp in (pl.col("logged_ms"), minute, minute + MINUTE_MS))
