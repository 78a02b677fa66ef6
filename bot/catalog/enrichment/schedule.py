"""Which stage of background fetching is due for which member."""

from collections.abc import Hashable
from datetime import datetime
from typing import NamedTuple

import msgspec

from bot.app import App
from bot.catalog.enrichment.stages import DAILY, STAGES
from bot.catalog.sql import lookups
from bot.catalog.sql.lookups import MemberState
from bot.catalog.world import fetching
from bot.catalog.world.sql import Entry
from bot.clock import DAY_MS, to_ms
from bot.db import state
from bot.integrations.clients import ServiceUnavailable

WEEK_MS = 7 * DAY_MS
MANY_PLAYS = 200  # a linked account adds a few with each poll, which must not start every stage again


class _Run(NamedTuple):
    """When a stage last ran for a member, for which version of their data, and what stood in its way."""

    at: datetime
    version: Hashable
    refusals: list[ServiceUnavailable]


class _Checkpoint(NamedTuple):
    """A moment at which nothing was due, with the highest revision and playlist id then. It names no member."""

    at: datetime
    revision: int
    playlist: int


class FetchSchedule:
    """A stage is due after an import or undo, when a failing service may be retried, and once a week.

    One in `DAILY` is also due once a day while its member is listening.
    """

    def __init__(self, app: App) -> None:
        self._app = app
        self._members: dict[int, MemberState] = {}
        self._plays: dict[int, int] = {}  # as counted at each member's last revision
        self._runs: dict[tuple[int, int], _Run] = {}  # by stage and member
        self._unsaved = False

    @property
    def refusals(self) -> list[ServiceUnavailable]:
        """The latest for each endpoint that holds up work."""
        waiting = sorted((one for run in self._runs.values() for one in run.refusals), key=lambda one: one.until)
        return list({one.endpoint: one for one in waiting}.values())

    async def next_due(self, now: datetime) -> tuple[int, int] | None:
        """The most useful stage that is due, and its member. What is new goes before what is routine."""
        await self._read_members()
        due = [
            (run is not None and run.version == self._version(member), stage, member)
            for member in self._members
            for stage in range(len(STAGES))
            if (run := self._runs.get((stage, member))) is None or self._is_due(run, stage, member, now)
        ]
        return min(due)[1:] if due else None

    def ran(self, stage: int, member: int, at: datetime, refusals: list[ServiceUnavailable]) -> None:
        self._runs[stage, member], self._unsaved = _Run(at, self._version(member), refusals), True

    async def save(self, now: datetime) -> None:
        """Call it when nothing is due. The checkpoint goes in the cache, so a deleted cache is filled again."""
        if self._unsaved and self._members and not self.refusals:
            members, today = self._members.values(), now.toordinal()
            checkpoint = _Checkpoint(now, max(one.revision for one in members), max(one.playlist for one in members))
            entry = Entry(today + 7, msgspec.msgpack.encode(checkpoint))
            async with fetching(self._app, seconds=0) as fetcher:
                await fetcher.cache.write({await self._checkpoint_key(): entry}, today)
            self._unsaved = False

    async def restore(self, now: datetime) -> None:
        """After a restart: the members who have not changed since the checkpoint count as done then."""
        async with fetching(self._app, seconds=0) as fetcher:
            entries = await fetcher.cache.read([await self._checkpoint_key()], now.toordinal())
        await self._read_members()
        for entry in entries.values():
            saved = msgspec.msgpack.decode(entry.answer, type=_Checkpoint)
            for member, one in self._members.items():
                if one.revision <= saved.revision and one.playlist <= saved.playlist:
                    run = _Run(saved.at, self._version(member), [])
                    self._runs |= {(stage, member): run for stage in range(len(STAGES))}

    async def _checkpoint_key(self) -> int:
        """A restored database has another, since its revisions mean something else."""
        async with self._app.db.read() as conn:
            return (await state.counts(conn))[state.Counter.DATABASE]

    async def _read_members(self) -> None:
        async with self._app.db.read() as conn:
            members, before = await lookups.member_states(conn), self._members
            if changed := [m for m, one in members.items() if m not in before or before[m].revision != one.revision]:
                self._plays |= await lookups.play_counts(conn, changed)
                self._unsaved = True
        self._members, self._plays = members, {member: self._plays.get(member, 0) for member in members}
        self._runs = {(stage, member): run for (stage, member), run in self._runs.items() if member in members}

    def _version(self, member: int) -> Hashable:
        one, plays = self._members[member], self._plays[member]
        return one.started, one.playlist, plays // MANY_PLAYS, one.revision if plays < MANY_PLAYS else None

    def _is_due(self, run: _Run, stage: int, member: int, now: datetime) -> bool:
        listening = to_ms(now) - self._members[member].last_played_ms < DAY_MS
        period = DAY_MS if listening and STAGES[stage] in DAILY else WEEK_MS
        then, current = ((to_ms(at) + member) // period for at in (run.at, now))  # the id spreads members over time
        return run.version != self._version(member) or then != current or any(one.until <= now for one in run.refusals)
