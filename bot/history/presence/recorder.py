"""Queues status changes, and turns them into stored plays a batch at a time."""

import asyncio
import logging
from datetime import datetime
from typing import Any

import msgspec
import polars as pl

from bot.clock import Clock, to_ms
from bot.db.database import Connection, Database
from bot.history.ingest import ingest_owned
from bot.history.presence.tracker import SPOTIFY, CurrentPlay, Play, Status, StatusEvent, advance
from bot.history.sources import Source
from bot.history.sql import listening, origins
from bot.history.sql.listening import Recorded
from bot.ops import metrics

log = logging.getLogger(__name__)

FLUSH_EVERY_S = 0.25
ANSWER_PATIENCE_S = 3
BATCH_LIMIT = 20_000  # under a second of writing
QUEUE_LIMIT = 500_000  # hours of a large server's traffic, held while the database cannot be written

REPORT = pl.Schema(
    {
        **dict.fromkeys(("member", "origin", "ref", "ended_ms", "played_ms"), pl.Int64),
        "skipped": pl.Boolean,
        **dict.fromkeys(("artist", "title", "album", "spotify_id", "cover"), pl.String),
        "duration_ms": pl.Int64,
    }
)

State = dict[str, CurrentPlay]  # by player
_decode = msgspec.json.Decoder(list[CurrentPlay]).decode


class Update(msgspec.Struct, gc=False):
    member: int
    at: int
    statuses: tuple[Status, ...]  # of every player that is playing
    after_gap: bool


class Recorder:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._queue: list[Update] = []
        self._latest: dict[int, tuple[Status, ...]] = {}
        self._flushing = asyncio.Lock()
        self._hurried: set[asyncio.Future[Any]] = set()

    @property
    def backlog(self) -> int:
        return len(self._queue)

    def see(self, member: int, statuses: tuple[Status, ...], *, after_gap: bool = False) -> None:
        """Note anyone's statuses. Consent is checked as they are written, where no erasure or pause can intervene."""
        if self._latest.get(member) == statuses:
            return  # the same event, from another shared server
        if len(self._queue) < QUEUE_LIMIT:
            self._latest[member] = statuses
            self._queue.append(Update(member, to_ms(self._clock()), statuses, after_gap))
            if len(self._queue) == QUEUE_LIMIT:
                log.error("Too much listening is waiting for the database, so recording has stopped until it works")

    async def flush(self) -> None:
        """Store everything seen so far. If that fails, it all stays queued."""
        async with self._flushing:
            self._latest.clear()
            waiting = len(self._queue)
            while batch := self._queue[: min(waiting, BATCH_LIMIT)]:
                async with self._db.write() as conn:
                    await _record(conn, batch, self._clock)
                del self._queue[: len(batch)]
                waiting -= len(batch)

    async def catch_up(self) -> None:
        """Flush before an answer, which must not fail or wait long for a database that cannot be written."""
        if self._queue:
            flushing = asyncio.gather(self.flush(), return_exceptions=True)  # the regular flush reports faults
            self._hurried.add(flushing)
            flushing.add_done_callback(self._hurried.discard)
            await asyncio.wait([flushing], timeout=ANSWER_PATIENCE_S)


async def current_play(conn: Connection, member: int, now: datetime) -> CurrentPlay | None:
    """What the member's statuses show as playing. Of several players, the one that started last."""
    recorded = (await listening.recorded(conn, [member])).get(member)
    plays = _state(recorded).values() if recorded else ()
    playing = [play for play in plays if not play.stopped and play.position(to_ms(now)) < play.status.duration]
    return max(playing, key=lambda play: play.started, default=None)


async def _record(conn: Connection, batch: list[Update], clock: Clock) -> None:
    recorded = await listening.recorded(conn, {update.member for update in batch})
    now = clock()
    now_ms = to_ms(now)
    before = {member: _state(stored) for member, stored in recorded.items()}
    states = dict(before)
    ended: dict[tuple[int, str, int], Play] = {}
    for update in batch:
        if stored := recorded.get(member := update.member):
            states[member], plays = _advance(states[member], update, stored, now_ms)
            for play in plays:
                ended[member, play.status.player, play.ref] = play
    await listening.save(conn, {member: _encode(state) for member, state in states.items() if state != before[member]})
    if ended:
        await _report(conn, ended, now)


def _advance(state: State, update: Update, consent: Recorded, now: int) -> tuple[State, list[Play]]:
    """Each player has a state machine of its own. Where two show one song, `ingest` makes their reports one play."""
    shown = {status.player: status for status in update.statuses if _allows(consent, status)}
    following, plays = {}, []
    for player in state | shown:
        current, play = advance(state.get(player), StatusEvent(update.at, shown.get(player), update.after_gap), now)
        # A pause in recording clears the state, and a song that began during the pause must not enter it.
        if current and (player in state or consent.resumed_ms is None or current.started >= consent.resumed_ms):
            following[player] = current
        if play:
            plays.append(play)
    return following, plays


async def _report(conn: Connection, ended: dict[tuple[int, str, int], Play], now: datetime) -> None:
    origin = await origins.ensure_named(conn, Source.PRESENCE, {(member, player) for member, player, _ in ended}, now)
    rows = []
    for (member, player, ref), play in ended.items():
        song = play.status
        described = song.artist, song.title, song.album, song.spotify_id, song.cover, song.length
        rows.append((member, origin[member, player], ref, play.ended, play.played, play.skipped, *described))
    reports = pl.DataFrame(rows, REPORT, orient="row").with_columns(source=pl.lit(Source.PRESENCE.value))
    metrics.RECORDED_PLAYS.inc((await ingest_owned(conn, reports)).added)


def _allows(consent: Recorded, status: Status) -> bool:
    return status.player == SPOTIFY or bool(consent.other_players)


def _state(stored: Recorded) -> State:
    plays = _decode(stored.state) if stored.state else ()
    return {play.status.player: play for play in plays if _allows(stored, play.status)}


def _encode(state: State) -> str:
    return msgspec.json.encode(list(state.values())).decode()
