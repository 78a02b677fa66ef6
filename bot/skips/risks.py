"""How likely a member is to skip given songs, and the evidence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_high
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from bot.app import App
from bot.catalog.sql import songs
from bot.catalog.sql.songs import Song
from bot.errors import NextStep, UserError
from bot.members.context import RequestContext
from bot.members.feedback import blocked_by
from bot.skips import sql
from bot.stats.sql.play_counts import StoredPlay
from recommender import Recommender
from recommender.skips.outlook import LAST_PLAYS, SkipOutlook

PARTS_OF_DAY = ("night",) * 5 + ("morning",) * 7 + ("afternoon",) * 5 + ("evening",) * 5 + ("night",) * 2
FEWEST_FOR_A_HABIT = 3
MOSTLY = 2 / 3


class PartOfWeek(NamedTuple):
    weekend: bool
    part_of_day: str


@dataclass(frozen=True)
class SkipRisk:
    song: Song
    chance: float | None = None  # none when the evidence is too thin for a number
    warn: bool = False
    skips: int = 0  # in the member's last few `plays` of it
    plays: int = 0
    artist_skips: int = 0
    artist_plays: int = 0
    mostly_on: PartOfWeek | None = None
    typical_skip_ms: int | None = None

    @property
    def thin(self) -> bool:
        return self.chance is None


async def risks(app: App, ctx: RequestContext, song_ids: Iterable[int], *, ahead: bool = False) -> dict[int, SkipRisk]:
    """Each song's risk if played next or, with `ahead`, in a later session. Leaves out blocked and unknown songs."""
    blocked = await blocked_by(app, ctx)
    async with app.db.read() as conn:
        known = {n: song for n, song in (await songs.get(conn, song_ids, ctx)).items() if not blocked(n, song.artist)}
    return await assess(app, ctx, known, ahead=ahead) if known else {}


async def risky(app: App, ctx: RequestContext, listed: Iterable[Song]) -> set[int]:
    """The ids of the likely skips among these songs. Quicker than `risks`, since it reads no evidence."""
    if not (ids := [song.id for song in listed]):
        return set()
    outlooks = await app.models.ask(ctx.member, lambda model: model.skip_outlook(ctx.id, ids, app.clock()))
    return {outlook.song for outlook in outlooks if outlook.warn}


async def check_song(app: App, ctx: RequestContext, song: Song) -> SkipRisk:
    """One song's risk in a later session, so that the current session's skips do not raise it."""
    if risk := (await risks(app, ctx, [song.id], ahead=True)).get(song.id):
        return risk
    raise UserError(
        "You have blocked that song or its artist, so it has no skip risk.", NextStep("unblock", "lets it back in")
    )


async def assess(
    app: App, ctx: RequestContext, known: Mapping[int, Song], *, ahead: bool, unstored: pl.DataFrame | None = None
) -> dict[int, SkipRisk]:
    """`unstored` describes those of the songs that the database does not hold."""
    async with app.db.read() as conn:
        latest = await sql.latest(conn, ctx.id, known, LAST_PLAYS)

    def ask(model: Recommender) -> dict[int, SkipRisk]:
        if unstored is not None and unstored.height:
            model = model.knowing(unstored)
        outlooks = model.skip_outlook(ctx.id, list(known), app.clock(), ahead=ahead)
        return {
            song: _risk(known[song], each, latest[song], ctx.zone) for song, each in zip(known, outlooks, strict=True)
        }

    return await app.models.ask(ctx.member, ask)


def _risk(song: Song, outlook: SkipOutlook, latest: Sequence[StoredPlay], zone: ZoneInfo) -> SkipRisk:
    skipped = [play for play in latest if play.skipped]
    lengths = [play.played_ms for play in skipped if play.played_ms is not None]
    return SkipRisk(
        song,
        chance=None if outlook.thin else outlook.risk,
        warn=outlook.warn,
        skips=len(skipped),
        plays=len(latest),
        artist_skips=outlook.artist_skips,
        artist_plays=outlook.artist_plays,
        mostly_on=_habit(skipped, zone),
        typical_skip_ms=median_high(lengths) if len(lengths) >= FEWEST_FOR_A_HABIT else None,
    )


def _habit(skipped: Sequence[StoredPlay], zone: ZoneInfo) -> PartOfWeek | None:
    """The part of the week with most of the skips, provided that they fall on several days."""
    if len(skipped) < FEWEST_FOR_A_HABIT:
        return None
    moments = [play.ended_at.astimezone(zone) for play in skipped]
    parts = [PartOfWeek(moment.weekday() >= 5, PARTS_OF_DAY[moment.hour]) for moment in moments]
    ((commonest, times),) = Counter(parts).most_common(1)
    days = {moment.date() for moment, part in zip(moments, parts, strict=True) if part == commonest}
    return commonest if times >= MOSTLY * len(skipped) and len(days) >= FEWEST_FOR_A_HABIT else None
