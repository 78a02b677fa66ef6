"""Plays by day, month or year."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl

from bot.clock import MILLISECOND
from bot.db.database import Connection
from bot.stats import periods
from bot.stats.periods import Unit
from bot.stats.sql import timelines
from bot.stats.sql.rankings import Scope


@dataclass(frozen=True)
class Timeline:
    unit: Unit
    starts: list[datetime]
    plays: list[int]


async def tallied(conn: Connection, scope: Scope, now: datetime) -> tuple[Timeline, pl.DataFrame]:
    """The timeline in the zone of `now`, and `timelines.tallies` for its steps. All time means first play to last."""
    first, last = scope.span.start, scope.span.end - MILLISECOND if scope.span.end else now
    if first is None:
        edges = await timelines.edge(conn, scope), await timelines.edge(conn, scope, last=True)
        first, last = (edge[0].astimezone(now.tzinfo) if edge else now for edge in edges)
    unit, starts = periods.steps(first, last)
    tallies = await timelines.tallies(conn, scope, starts)
    by_step = dict(tallies.group_by("step").agg(pl.sum("plays")).iter_rows())
    return Timeline(unit, starts, [by_step.get(step, 0) for step in range(len(starts))]), tallies
