"""Spotify's offline plays that are stored at the time of their upload."""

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


async def move(conn: Connection, member: int, late: pl.DataFrame) -> None:
    """Give each report from Spotify's files that has a row's `logged_ms` and `played_ms` that row's `ended_ms`."""
    to_the_minute = late.with_columns(pl.col("logged_ms") // MINUTE_MS * MINUTE_MS)  # as in the year's history
    late = pl.concat([late, to_the_minute]).unique(["logged_ms", "played_ms"], keep="first", maintain_order=True)
    its_plays = (plays.c.member == member, among(plays.c.ended_ms, late["logged_ms"]))
    stored = await stored_reports(conn, *its_plays, origins.c.source.in_(SPOTIFY))
    moved = stored.rename({"ended_ms": "logged_ms"}).join(late, on=["logged_ms", "played_ms"])
    if moved.is_empty():
        return
    # Reported afresh, so that each meets whatever else is stored at its real time.
    for (origin,), rows in moved.group_by("origin"):
        await conn.execute(delete(reports).where(reports.c.origin == origin, among(reports.c.play, rows["play"])))
    await settle(conn, moved["play"].to_list())
    await report(conn, moved.drop("started_ms").sort("ended_ms"))
    await members.touch(conn, member)
