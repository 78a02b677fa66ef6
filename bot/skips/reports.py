"""What a member has tired of, what they never skip, and when they skip."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from bot.app import App
from bot.catalog.sql import songs
from bot.catalog.sql.songs import Song
from bot.errors import BRING_HISTORY, UserError
from bot.members.context import RequestContext
from bot.skips import sql
from bot.stats.sql import play_counts
from bot.stats.sql.play_counts import StoredPlay

# A song that one has tired of was mostly kept, and has since been skipped nearly every time, in more than one sitting.
FEWEST_KEPT, KEPT_SHARE = 4, 0.6
FEWEST_SKIPS, SHORTEST_STREAK = 4, timedelta(hours=6)
SKIPS_UNDONE_BY_A_PLAY = 2
PLAYS_LOOKED_AT = 300  # of each song
LATELY = timedelta(days=90)
NEVER_SKIPPED_PLAYS = 3
CHARTED = timedelta(days=365)
FEWEST_FOR_A_RATE = 10


@dataclass(frozen=True)
class Streak:
    """A song's plays since the member began to skip it."""

    skips: int
    plays: int
    kept_before: int
    last_skip_at: datetime


@dataclass(frozen=True)
class Tired:
    song: Song
    streak: Streak
    playlists: list[str]  # the member's own that hold it


@dataclass(frozen=True)
class SkipWeek:
    """Plays of known outcome, and skips, by local weekday (Monday first) and hour."""

    plays: NDArray[np.int64]
    skips: NDArray[np.int64]
    zone: str

    @property
    def total(self) -> int:
        return int(self.plays.sum())

    @property
    def rate(self) -> float:
        return int(self.skips.sum()) / self.total

    def rates(self, days: int, hours: int, fewest: int = FEWEST_FOR_A_RATE) -> NDArray[np.float64]:
        """Skip rates in blocks of so many days by so many hours. NaN where there are too few plays to say."""
        plays, skipped = (c.reshape(7 // days, days, 24 // hours, hours).sum((1, 3)) for c in (self.plays, self.skips))
        return np.where(plays >= fewest, skipped / plays.clip(1), np.nan)


@dataclass(frozen=True)
class SkipReport:
    tired: list[Tired]
    never_skipped: list[tuple[Song, int]]  # with their plays
    week: SkipWeek  # over the last year of the history


async def report(app: App, ctx: RequestContext, count: int) -> SkipReport:
    async with app.db.read() as conn:
        last = await sql.last_known_at(conn, ctx.id)
        if last is None:
            raise UserError(
                _nothing_to_report(scrobbled=bool(await play_counts.recent(conn, ctx.id, 1))), BRING_HISTORY
            )
        loved = await sql.never_skipped(conn, ctx.id, NEVER_SKIPPED_PLAYS, count)
        known = await songs.get(conn, loved, ctx)
        quarters = await sql.by_quarter_hour(conn, ctx.id, last - CHARTED)
    return SkipReport(
        (await tired_of(app, ctx.id))[:count],
        [(known[song], plays) for song, plays in loved.items()],
        await asyncio.to_thread(_week, quarters, ctx.zone),
    )


async def tired_of(app: App, member: int) -> list[Tired]:
    """Songs that the member used to keep and now skips. Recently skipped ones come first, by length of streak."""
    async with app.db.read() as conn:
        suspects = await sql.skipped_lately(conn, member, FEWEST_SKIPS, FEWEST_SKIPS + 2, FEWEST_KEPT)
        latest = await sql.latest(conn, member, suspects, PLAYS_LOOKED_AT)
        streaks = {song: streak for song, plays in latest.items() if (streak := _streak(plays))}
        known = await songs.get(conn, streaks, songs.Viewer.alone(member))
        holders = await sql.playlists_holding(conn, member, streaks)
    newest = max((streak.last_skip_at for streak in streaks.values()), default=app.clock())
    return sorted(
        (Tired(known[song], streak, holders[song]) for song, streak in streaks.items()),
        key=lambda t: (newest - t.streak.last_skip_at > LATELY, -t.streak.skips, -t.streak.kept_before, t.song.id),
    )


def _streak(newest_first: Sequence[StoredPlay]) -> Streak | None:
    """The latest run of plays in which skips most outweigh kept plays, or None if the song is not a tired one."""
    balance = list(accumulate(1 if play.skipped else -SKIPS_UNDONE_BY_A_PLAY for play in newest_first))
    length = balance.index(max(balance)) + 1
    skipped_at = [play.ended_at for play in newest_first[:length] if play.skipped]
    kept_before = sum(not play.skipped for play in newest_first[length:])
    if max(balance) < FEWEST_SKIPS or skipped_at[0] - skipped_at[-1] < SHORTEST_STREAK:
        return None
    if kept_before < max(FEWEST_KEPT, KEPT_SHARE * (len(newest_first) - length)):
        return None
    return Streak(len(skipped_at), length, kept_before, skipped_at[0])


def _week(quarters: Iterable[tuple[int, int, int]], zone: ZoneInfo) -> SkipWeek:
    week = SkipWeek(np.zeros((7, 24), np.int64), np.zeros((7, 24), np.int64), zone.key)
    for start_ms, plays, skipped in quarters:
        local = datetime.fromtimestamp(start_ms // 1000, zone)
        week.plays[local.weekday(), local.hour] += plays
        week.skips[local.weekday(), local.hour] += skipped
    return week


def _nothing_to_report(*, scrobbled: bool) -> str:
    cause = (
        "None of your plays says whether it was skipped: scrobbles alone never do." if scrobbled else "No plays yet."
    )
    return f"{cause} Skips come from your status in Discord, a linked player, or an imported Spotify history."
