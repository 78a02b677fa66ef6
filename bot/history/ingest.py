"""The one way in for plays: every source hands its rows to `ingest`."""

from dataclasses import dataclass

import polars as pl

from bot.catalog.sql import resolver
from bot.db.database import Connection
from bot.history.sql import late_uploads, pauses, plays
from bot.members.sql import members

USUAL_SONG_MS = 5 * 60_000  # stands in for the length of a scrobbled song that has none
OPTIONAL = ("played_ms", "skipped", "started_ms", "logged_ms", "ref", "duration_ms")


@dataclass(frozen=True)
class Ingested:
    added: int  # new plays; every other row was known already, or is counted below
    paused: int  # rows left out because recording was paused at their time


async def ingest(conn: Connection, rows: pl.DataFrame, cache: resolver.SongCache | None = None) -> Ingested:
    """Store reported plays: drop those from a pause, find each one's song, and count a known play once.

    Required columns: origin (which says whose play it is), artist, title and ended_ms. A scrobble gives its own time
    as ended_ms and no played_ms. Optional: the rest of `DESCRIPTION`, any of `DETAILS`, played_ms, skipped,
    started_ms, logged_ms (see `late_uploads`) and ref.
    A ref names a listen within its origin, so that a later report of it replaces the earlier one.
    Rows whose origin is gone are dropped. Pass one `cache` with all batches of a file to look up each song once.
    """
    return await ingest_owned(conn, await resolver.with_owners(conn, rows), cache)


async def ingest_owned(conn: Connection, rows: pl.DataFrame, cache: resolver.SongCache | None = None) -> Ingested:
    """`ingest`, for rows that have their origin's member and source, as read in this transaction."""
    rows = rows.with_columns(pl.lit(None, pl.Int64).alias(name) for name in OPTIONAL if name not in rows.columns)
    kept = _outside(rows, await pauses.spans(conn, rows["member"].unique()))
    if kept.is_empty():
        return Ingested(0, rows.height)

    reported = kept.hstack(await resolver.identify_owned(conn, kept, cache))
    added = await plays.report(conn, await late_uploads.reconcile(conn, reported))
    # Models read only new plays, so they would miss a live skip of a song that was first stored when it was paused.
    live_skips = reported.filter(pl.col("skipped").cast(pl.Boolean), pl.col("ref").is_not_null())
    if late_skippers := set(live_skips.join(added, on=["member", "song"], how="anti")["member"]):
        await members.touch(conn, *late_skippers)
    return Ingested(added.height, rows.height - kept.height)


def _outside(rows: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """The rows that overlap no pause. A song that was playing as one began goes too: it is often the reason."""
    if spans.is_empty():
        return rows
    ended, played = pl.col("ended_ms"), pl.col("played_ms")
    start = pl.coalesce("started_ms", ended - played, ended)
    end = pl.when(played.is_null()).then(ended + pl.col("duration_ms").fill_null(USUAL_SONG_MS)).otherwise(ended)
    timed = rows.with_row_index("row").select("row", "member", start=start, end=end).sort("end")
    latest = timed.join_asof(
        spans.sort("since"),
        left_on="end",
        right_on="since",
        by="member",
        allow_exact_matches=False,
        check_sortedness=False,
    )
    within = latest.filter(pl.col("since").is_not_null(), (pl.col("start") < pl.col("until")).fill_null(True))
    return rows.filter(~pl.int_range(pl.len()).is_in(within["row"].to_list()))
