"""What came of suggestions: for one member, for the operator, and for the next list."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from bot.app import App
from bot.members.context import RequestContext
from bot.outcomes import sql
from recommender import Mode, Question, Reception, Tally
from recommender.adventure import ADVENTURE, new_artists_among


@dataclass(frozen=True)
class Outcomes:
    """Numbers of different songs. A song may have several outcomes."""

    suggested: int = 0
    tried: int = 0
    kept: int = 0
    liked: int = 0
    refused: int = 0


@dataclass(frozen=True)
class Record:
    discoveries: Outcomes
    familiar: Outcomes
    adventure: int  # from 0 to 10, when the member names none


@dataclass(frozen=True)
class Use:
    source: str
    method: str
    new_songs: bool
    outcomes: Outcomes


async def of_member(app: App, ctx: RequestContext) -> Record:
    async with app.db.read() as conn:
        found = {row.new_song: _outcomes(row) for row in await sql.totals(conn, [ctx.id], "new_song")}
    adventure = (await reception(app, ctx)).adventure(ADVENTURE)
    return Record(found.get(True, Outcomes()), found.get(False, Outcomes()), new_artists_among(10, adventure))


async def by_source_and_method(app: App, members: Iterable[int]) -> list[Use]:
    async with app.db.read() as conn:
        rows = await sql.totals(conn, members, "source", "method", "new_song")
    return [Use(row.source, row.method, row.new_song, _outcomes(row)) for row in sorted(rows, key=tuple)]


async def reception(app: App, ctx: RequestContext) -> Reception:
    """A refused song counts as two that were not taken."""
    async with app.db.read() as conn:
        rows = await sql.new_song_totals(conn, ctx.id, app.clock())
    tallies = {row.new_artist: Tally(int(row.taken), row.suggested + int(row.refused)) for row in rows}
    return Reception(tallies.get(True, Tally()), tallies.get(False, Tally()))


async def adapted(app: App, ctx: RequestContext, question: Question) -> Question:
    """The member's own question, with its default shares moved by their record. A request's topic sets no shares."""
    if question.mode is Mode.GROUP or question.members != (ctx.id,) or question.request.has_topic:
        return question
    if (record := await reception(app, ctx)) == Reception():
        return question
    if question.mode is Mode.DISCOVER:
        return question if question.adventure is not None else replace(question, adventure=record.adventure(ADVENTURE))
    share = question.options.new_share
    return replace(question, options=replace(question.options, new_share=share and record.new_share(share)))


def _outcomes(row: Any) -> Outcomes:
    return Outcomes(row.suggested, *(int(getattr(row, name)) for name in sql.OUTCOMES))
