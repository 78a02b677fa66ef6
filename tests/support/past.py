"""Plays on chosen days of a member's past."""

from datetime import timedelta

import polars as pl

from bot.clock import to_ms
from bot.history.ingest import ingest
from bot.history.sql import origins
from bot.members.sql import members


async def played(app, member, artist, title, days_ago, *, times=1, skipped=False):
    """Store so many plays of a song on each of the days, five minutes apart."""
    ends = [app.clock() - timedelta(days=day, minutes=5 * turn + 1) for day in days_ago for turn in range(times)]
    rows = pl.DataFrame({"ended_ms": [to_ms(end) for end in ends]})
    async with app.db.write() as conn:
        await members.ensure(conn, member)
        origin = await origins.create(conn, member, "demo", "Invented listening", app.clock())
        described = {"artist": artist, "title": title, "played_ms": 9_000 if skipped else 200_000, "skipped": skipped}
        await ingest(conn, rows.with_columns(origin=origin, **{key: pl.lit(value) for key, value in described.items()}))
