"""Plays with albums, at chosen times."""

from datetime import UTC, datetime, timedelta

import polars as pl

from bot.clock import to_ms
from bot.history.ingest import ingest
from bot.history.sql import origins
from bot.members.sql import members


def played(day, artist, title, album="", times=1, *, skipped=False, cover=None):
    """Three-minute plays, or ten-second skips, from that day or time in UTC."""
    start = datetime.fromisoformat(day).replace(tzinfo=UTC)
    song = {"artist": artist, "title": title, "album": album, "cover": cover}
    heard = {"played_ms": 10_000 if skipped else 180_000, "skipped": skipped}
    return [song | heard | {"ended_ms": to_ms(start + timedelta(minutes=5 * n))} for n in range(times)]


async def store(app, member, *runs):
    rows = pl.DataFrame([row for run in runs for row in run], schema_overrides={"cover": pl.String})
    async with app.db.write() as conn:
        await members.ensure(conn, member)
        origin = await origins.create(conn, member, "demo", "Invented listening", app.clock())
        await ingest(conn, rows.with_columns(origin=pl.lit(origin)))
