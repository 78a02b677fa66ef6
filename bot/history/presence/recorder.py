"""Queues sightings, and turns them into stored plays a batch at a time."""

import asyncio
import logging
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec
import polars as pl

from bot.catalog.sql import songs
from bot.clock import Clock, to_ms
from bot.db.database import Connection, Database
from bot.history.ingest import ingest
from bot.history.presence.tracker import CurrentPlay, Play, Status, StatusEvent, advance
from bot.history.sql import listening, origins
from bot.ops import metrics

log = logging.getLogger(__name__)

FLUSH_EVERY_S = 0.25
ANSWER_PATIENCE_S = 3
BATCH_LIMIT = 5_000
QUEUE_LIMIT = 500_000  # hours of a large server's traffic, held while the database cannot be written

REPORT_SCHEMA = {**dict.fromkeys(("origin", "ref", "ended_ms", "played_ms"), pl.Int64), "skipped": pl.Boolean}

decode_listen = msgspec.json.Decoder(CurrentPlay).decode


class Recorder:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._queue: list[tuple[int, StatusEvent]] = []
        self._latest: dict[int, Status | None] = {}
        self._flushing = asyncio.Lock()
        self._hurried: set[asyncio.Future[Any]] = set()

    @property
    def backlog(self) -> int:
        return len(self._queue)

    def see(self, member: int, track: Status | None, *, after_gap: bool = False) -> None:
        """Note anyone's status. Consent is checked as it is written, where no erasure or pause can slip between."""
        if member in self._latest and self._latest[member] == track:
            return  # the same event, from another shared server
        if len(self._queue) < QUEUE_LIMIT:
            self._latest[member] = track
            self._queue.append((member, StatusEvent(to_ms(self._clock()), track, after_gap)))
            if len(self._queue) == QUEUE_LIMIT:
                log.error("Too much listening is waiting for the database, so recording has stopped until it works")

    async def flush(self) -> None:
        """Store everything seen so far. If that fails, it all stays queued."""
        async with self._flushing:
            self._latest.clear()
            waiting = len(self._queue)
            while batch := self._queue[: min(waiting, BATCH_LIMIT)]:
                async with self._db.write() as conn:
                    await _record(conn, batch, self._clock())
                del self._queue[: len(batch)]
                waiting -= len(batch)

    async def catch_up(self) -> None:
        """Flush before an answer, which must not fail or wait long for a database that cannot be written."""
        if self._queue:
            flushing = asyncio.gather(self.flush(), return_exceptions=True)  # the regular flush reports faults
            self._hurried.add(flushing)
            flushing.add_done_callback(self._hurried.discard)
            await asyncio.wait([flushing], timeout=ANSWER_PATIENCE_S)


async def current_listen(conn: Connection, member: int, now: datetime) -> CurrentPlay | None:
    """What the member is playing, if anything."""
    state = (await listening.recorded(conn, [member])).get(member)
    listen = decode_listen(state) if state else None
    if listen is None or listen.stopped or listen.position(to_ms(now)) == listen.track.duration:
        return None
    return listen


async def _record(conn: Connection, batch: list[tuple[int, StatusEvent]], now: datetime) -> None:
    stored = await listening.recorded(conn, {member for member, _ in batch})
    before = {member: decode_listen(state) if state else None for member, state in stored.items()}
    listens = before.copy()
    ended: dict[tuple[int, int], Play] = {}
    for member, sighting in batch:
        if member in listens:
            listens[member], play = advance(listens[member], sighting)
            if play:
                ended[member, play.ref] = play
    changed = {member: listen for member, listen in listens.items() if listen is not before[member]}
    await listening.save(conn, {member: msgspec.json.encode(listen).decode() for member, listen in changed.items()})
    if ended:
        await _report(conn, [(member, play) for (member, _), play in ended.items()], now)


async def _report(conn: Connection, ended: list[tuple[int, Play]], now: datetime) -> None:
    origin = await origins.for_presence(conn, (member for member, _ in ended), now)
    rows = [(origin[member], play.ref, play.ended, play.played, play.skipped) for member, play in ended]
    reported = pl.DataFrame(rows, REPORT_SCHEMA, orient="row").hstack(described(play.track for _, play in ended))
    metrics.RECORDED_PLAYS.inc((await ingest(conn, reported)).added)


def described(tracks: Iterable[Status]) -> pl.DataFrame:
    rows = [(track.artist, track.title, track.album, track.spotify_id, track.duration) for track in tracks]
    return pl.DataFrame(rows, songs.DESCRIPTION, orient="row")
