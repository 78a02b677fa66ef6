"""Plays by day, month or year."""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from bot.clock import MILLISECOND
from bot.db.database import Connection
from bot.stats import periods
from bot.stats.periods import Span, Unit
from bot.stats.sql import timelines
from bot.stats.sql.scopes import Scope

MOST_MONTHS_IN_A_YEAR = 13  # calendar months, since the past 365 days begin and end in parts of one


@dataclass(frozen=True)
class Timeline:
    unit: Unit
    starts: list[datetime]
    plays: list[int]

    @property
    def is_long(self) -> bool:
        """Whether it has so many months that their names alone would not tell them apart."""
        return self.unit is Unit.MONTH and len(self.starts) > MOST_MONTHS_IN_A_YEAR

    @property
    def middle(self) -> datetime:
        """The start of the step that best halves the plays."""
        total = sum(self.plays)
        return self.starts[min(range(len(self.plays)), key=lambda step: abs(2 * sum(self.plays[:step]) - total))]

    def spans(self, whole: Span) -> list[Span]:
        """Each step's part of the span that the timeline was made for."""
        return [Span(*ends) for ends in pairwise([whole.start, *self.starts[1:], whole.end])]


async def of(conn: Connection, scope: Scope, now: datetime) -> Timeline:
    """In the zone of `now`. All time means first play to last."""
    first, last = scope.span.start, scope.span.end - MILLISECOND if scope.span.end else now
    if first is None:
        edges = await timelines.edge(conn, scope), await timelines.edge(conn, scope, last=True)
        first, last = (edge[0].astimezone(now.tzinfo) if edge else now for edge in edges)
    unit, starts = periods.steps(first, last)
    return Timeline(unit, starts, await timelines.plays_by_step(conn, scope, starts))
