"""Crowns: each artist's top listener on a server. They are worked out from plays, so none is stored."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

import polars as pl

from bot.app import App
from bot.catalog.sql import artists
from bot.catalog.sql.viewer import Viewer
from bot.db.database import Connection
from bot.members.context import RequestContext
from bot.stats.periods import Span
from bot.stats.sql import by_member

FEWEST_PLAYS = 20
WITHIN_REACH = 0.5  # of the plays that would take a crown


@dataclass(frozen=True)
class Standing:
    """A member's plays of an artist, beside those of the other member who has most."""

    artist: str
    plays: int
    rival: int | None
    rival_plays: int

    @property
    def needed(self) -> int:
        """The plays that would take the crown."""
        return max(FEWEST_PLAYS, self.rival_plays + 1) - self.plays


@dataclass(frozen=True)
class Crowns:
    held: list[Standing]  # the most played first
    within_reach: list[Standing]  # those that someone holds first, then the nearest


@dataclass(frozen=True)
class Handover:
    artist: int  # the key
    holder: int
    plays: int
    previous: int | None


def holder(plays: Mapping[int, int]) -> int | None:
    """Who has the crown, given each member's plays of an artist. In a tie nobody does."""
    most = max(plays.values(), default=0)
    leaders = [member for member, count in plays.items() if count == most]
    return leaders[0] if most >= FEWEST_PLAYS and len(leaders) == 1 else None


async def of(app: App, ctx: RequestContext) -> Crowns:
    member = ctx.id
    async with app.db.read() as conn:
        keys = await by_member.artists_of(conn, member, int(FEWEST_PLAYS * WITHIN_REACH))
        totals = await by_member.artist_totals(conn, ctx.audience, ctx.guild, keys, Span())
        names = await artists.names(conn, keys, Viewer.alone(member))
    held, near = [], []
    for artist, plays in _contenders(totals).items():
        rival = max((other for other in plays if other != member), key=plays.__getitem__, default=None)
        standing = Standing(names[artist], plays.get(member, 0), rival, 0 if rival is None else plays[rival])
        if holder(plays) == member:
            held.append(standing)
        elif standing.plays >= WITHIN_REACH * (standing.plays + standing.needed):
            near.append(standing)
    held.sort(key=lambda each: (-each.plays, each.artist))
    return Crowns(held, sorted(near, key=lambda each: (each.rival_plays < FEWEST_PLAYS, each.needed, each.artist)))


async def handovers(
    conn: Connection, ctx: RequestContext, keys: Collection[int], since: datetime, until: datetime
) -> list[Handover]:
    """The crowns of these artists that have a new holder. Those taken from someone come first, then by plays."""
    totals = await by_member.artist_totals(conn, ctx.audience, ctx.guild, keys, Span(since, until))
    return await asyncio.to_thread(_handovers, totals)


def _handovers(totals: pl.DataFrame) -> list[Handover]:
    before, after = _contenders(totals.with_columns(pl.col("plays") - pl.col("latest"))), _contenders(totals)
    changed = [
        Handover(artist, member, plays[member], previous)
        for artist, plays in after.items()
        if (member := holder(plays)) is not None and member != (previous := holder(before.get(artist, {})))
    ]
    return sorted(changed, key=lambda each: (each.previous is None, -each.plays, each.artist))


def _contenders(totals: pl.DataFrame) -> dict[int, dict[int, int]]:
    """By artist, the plays of the two leading members and of any others who are within reach."""
    totals = totals.sort("plays", "member", descending=[True, False])
    relevant = (pl.int_range(pl.len()) < 2) | (pl.col("plays") >= WITHIN_REACH * pl.col("plays").max())
    grouped = totals.filter(relevant.over("artist")).group_by("artist").agg("member", "plays")
    return {artist: dict(zip(members, plays, strict=True)) for artist, members, plays in grouped.rows()}
