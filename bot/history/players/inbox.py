"""Stores submissions. Those that arrive during one transaction share the next, and with it one write to disk."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any

import msgspec
import polars as pl

from bot.clock import Clock
from bot.db.database import Connection, Database
from bot.history.files.totals import MOST
from bot.history.ingest import ingest
from bot.history.players import announcements
from bot.history.players.announcements import Announcement
from bot.history.players.submissions import UNNAMED_CLIENT, ListenType, SentSong, Submission
from bot.history.sources import Source
from bot.history.sql import origins, players, plays, totals
from bot.history.sql.players import Token
from bot.members.sql import members
from bot.ops import metrics

BATCH_LISTENS = 1_000
MOST_WAITING_LISTENS = 20_000
COUNT_EVERY = 2_000
RECOUNT_AFTER = timedelta(minutes=1)
MOST_CLIENTS = 20  # of one member. Any further ones share an origin.

REPORT: dict[str, Any] = {
    **dict.fromkeys(("origin", "ref", "ended_ms", "played_ms"), pl.Int64),
    "skipped": pl.Boolean,
    **dict.fromkeys(("artist", "title", "album", "spotify_id"), pl.String),
    "duration_ms": pl.Int64,
    "artists": pl.List(pl.String),
}

Client = tuple[int, str]  # a member and a client's name
_decode = msgspec.json.Decoder(Announcement).decode


class Receipt(Enum):
    ACCEPTED = auto()  # on disk, or left out because the member is not being recorded
    REVOKED = auto()
    BUSY = auto()
    FULL = auto()  # the member has as much stored as anyone may


@dataclass(eq=False)
class _Delivery:
    token: Token
    submission: Submission
    outcome: Receipt | None = None


class ListenInbox:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._waiting: dict[_Delivery, None] = {}  # in order of arrival
        self._waiting_listens = 0
        self._writing = asyncio.Lock()
        self._uncounted = Counter[int]()  # each member's listens since their totals were last found within the limits
        self._full_until: dict[int, datetime] = {}

    async def submit(self, token: Token, submission: Submission) -> Receipt:
        """Returns once the transaction that holds the submission is committed."""
        if self._waiting_listens >= MOST_WAITING_LISTENS:
            return Receipt.BUSY
        if await self._is_full(token.member, len(submission.listens)):
            return Receipt.FULL
        mine = _Delivery(token, submission)
        self._waiting[mine] = None
        self._waiting_listens += len(submission.listens)
        try:
            async with self._writing:
                return mine.outcome or await self._write_batch(mine)
        finally:
            self._waiting.pop(mine, None)
            self._waiting_listens -= len(submission.listens)

    async def _is_full(self, member: int, listens: int) -> bool:
        """Counting a large history is slow, so it is done only every `COUNT_EVERY` listens."""
        now = self._clock()
        if now < self._full_until.get(member, now):
            return True
        self._uncounted[member] += listens
        if self._uncounted[member] < COUNT_EVERY:
            return False
        del self._uncounted[member]
        async with self._db.read() as conn:
            stored = await totals.of(conn, member)
        if full := stored.plays >= MOST.plays or stored.songs >= MOST.songs:
            self._uncounted[member], self._full_until[member] = COUNT_EVERY, now + RECOUNT_AFTER
        return full

    async def _write_batch(self, first: _Delivery) -> Receipt:
        """If this fails, only `first` gets the error. Each of the others then tries for itself."""
        self._waiting.pop(first, None)
        batch, room = [first], BATCH_LISTENS - len(first.submission.listens)
        for delivery in list(self._waiting):
            room -= len(delivery.submission.listens)
            if room < 0:
                break
            batch.append(delivery)
            del self._waiting[delivery]
        async with self._db.write() as conn:
            # Checked here, where no revocation, erasure or withdrawal can intervene.
            allowed = await players.consenting(conn, {delivery.token.hash for delivery in batch})
            if wanted := [delivery for delivery in batch if allowed.get(delivery.token.hash)]:
                await _store(conn, wanted, self._clock())
        outcomes = [Receipt.ACCEPTED if delivery.token.hash in allowed else Receipt.REVOKED for delivery in batch]
        for delivery, outcome in zip(batch, outcomes, strict=True):
            delivery.outcome = outcome
        return outcomes[0]


async def announced(conn: Connection, listeners: set[int]) -> dict[Client, Announcement]:
    return {client: _decode(state) for client, state in (await players.announced(conn, listeners)).items()}


async def _store(conn: Connection, batch: list[_Delivery], now: datetime) -> None:
    sent = [(each.token, each.submission.type, listen) for each in batch for listen in each.submission.listens]
    listeners = {token.member for token, _, _ in sent}
    client_of, origin = await _origins(conn, {(token.member, listen.client) for token, _, listen in sent}, now)
    paused = await members.paused(conn, listeners)
    before = await announced(conn, listeners)
    states, rows, early, corrected = before.copy(), [], [], set()
    for token, kind, listen in sent:
        client = client_of[token.member, listen.client]
        if kind is not ListenType.PLAYING_NOW:
            ref, skipped = None, None
            if client in states:
                skipped = False if announcements.was_kept(states[client], listen) else None
                states[client], disproved = announcements.listen(states[client], listen)
                if disproved:
                    ref = disproved.started_ms  # so that the listen replaces the skip
                    corrected.add(token.member)
            ended_ms = listen.started_ms + (listen.played_ms or 0)
            rows.append((origin[client], ref, ended_ms, listen.played_ms, skipped, *_described(listen.song)))
        elif token.member not in paused:  # for listens, `ingest` goes by their own times
            if listened_ms := announcements.early_listen(states.get(client), listen, token.label):
                early.append((token.member, origin[client], listened_ms))
            states[client], skip = announcements.announce(states.get(client), listen, token.label)
            if skip:
                times = skip.started_ms, skip.ended_ms, skip.ended_ms - skip.started_ms
                rows.append((origin[client], *times, True, *_described(skip.song)))

    changed = {client: state for client, state in states.items() if state != before.get(client)}
    await players.save_announced(
        conn, {origin[one]: msgspec.json.encode(state).decode() for one, state in changed.items()}
    )
    await players.mark_used(conn, {token.hash: listen.client for token, _, listen in sent}, now)
    if rows:
        metrics.RECORDED_PLAYS.inc((await ingest(conn, pl.DataFrame(rows, REPORT, orient="row"))).added)
    for scrobble in early:
        corrected |= await plays.forget_outcome(conn, *scrobble)
    if corrected:
        await members.touch(conn, *corrected)


async def _origins(
    conn: Connection, clients: set[Client], now: datetime
) -> tuple[dict[Client, Client], dict[Client, int]]:
    """What each client counts as, and that one's origin. With an origin each, two clients' reports merge."""
    known = await origins.named(conn, Source.PLAYER, {member for member, _ in clients})
    counts, counts_as = Counter(member for member, _ in known), {client: client for client in clients}
    for member, name in sorted(clients - known.keys()):
        counts[member] += 1
        if counts[member] > MOST_CLIENTS:
            counts_as[member, name] = member, UNNAMED_CLIENT
    if missing := set(counts_as.values()) - known.keys():
        known |= await origins.ensure_named(conn, Source.PLAYER, missing, now)
    return counts_as, known


def _described(song: SentSong) -> tuple[Any, ...]:
    return song.artist, song.title, song.album, song.spotify_id, song.duration_ms, song.artists and list(song.artists)
