"""Songs for one member: for right now, for a request, or never heard."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.app import App
from bot.catalog import world
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.members.sql import members, opinions
from bot.members.sql.opinions import SUGGESTION_REST
from bot.outcomes import log
from bot.outcomes.log import ListKind
from bot.recommend import answering, requests
from bot.recommend.answering import Notes
from bot.recommend.requests import NOTHING, Interpretation, TypedRequest
from bot.recommend.suggestions import Suggestion, describe, options_for
from bot.stats.listening import playing_now
from bot.stats.sql import play_counts
from recommender import Method, Mode, Question, Request

NEW_SHARE = 1 / 3
QUIET = timedelta(minutes=30)
THIN_HISTORY = 200


@dataclass(frozen=True)
class Recommendations:
    suggestions: list[Suggestion]
    notes: Notes
    quiet_since: datetime | None  # the last play, when it is too old to say what the member's mood is
    thin: bool  # more history would clearly improve the answer
    method: Method


def method_named(name: str) -> Method:
    spelled = name.casefold().replace("-", "").replace("_", "").replace(" ", "")
    for method in Method:
        if spelled == method.name.casefold().replace("_", ""):
            return method
    raise UserError(f"There is no such method. Choose from: {', '.join(Method)}.")


async def recommend(
    app: App,
    ctx: RequestContext,
    count: int,
    method: Method = Method.RANKER,
    asked: TypedRequest | Request = NOTHING,
    *,
    more: bool = False,
) -> Recommendations:
    """Songs for now, or for what was asked. Given a method or a topic, recent picks are left out only with `more`."""
    plain = isinstance(asked, TypedRequest) and not (asked.text or asked.artists or asked.songs[1:])
    if method is not Method.RANKER and not plain:
        raise UserError("That method can start from one song only. Leave the method out to ask for more than that.")
    playing = await playing_now(app, ctx)
    options = replace(
        await options_for(app, ctx),
        method=method,
        new_share=NEW_SHARE,
        playing=playing.song.id if playing and playing.song else None,
    )
    found = await _suggest(app, ctx, Question(Mode.NEXT, (ctx.id,), app.clock(), count, options), asked, more)
    return replace(found, quiet_since=None) if playing else found


async def discover(
    app: App, ctx: RequestContext, count: int, adventure: int | None = None, asked: TypedRequest | Request = NOTHING
) -> Recommendations:
    """Songs that the member has never played. `adventure`, from 0 to 10, is the share by artists new to them."""
    share = None if adventure is None else adventure / 10
    question = Question(Mode.DISCOVER, (ctx.id,), app.clock(), count, await options_for(app, ctx), adventure=share)
    return replace(await _suggest(app, ctx, question, asked, more=True), quiet_since=None)


async def _suggest(
    app: App, ctx: RequestContext, question: Question, asked: TypedRequest | Request, more: bool
) -> Recommendations:
    now, method = question.at, question.options.method
    async with app.db.read() as conn:
        put_aside, suggested = (
            await opinions.put_aside(conn, [ctx.id], now),
            await opinions.resting(conn, [ctx.id], now),
        )
        latest = await play_counts.recent(conn, ctx.id, 1)
        plays = await play_counts.count(conn, ctx.id, up_to=THIN_HISTORY)

    async with world.fetching(app, answering.time_allowed(question.mode)) as fetcher:
        understood = await requests.interpret(app, ctx, fetcher, asked)
        topic = understood.request.has_topic

        async def without(rested: frozenset[int]) -> tuple[list[Suggestion], Notes]:
            narrowed = replace(question, options=replace(question.options, rested=rested))
            if method is Method.RANKER:
                return await answering.answer(app, ctx, fetcher, narrowed, understood)
            return await _by_method(app, ctx, narrowed, understood)

        rested = suggested if more or (method is Method.RANKER and not topic) else put_aside
        suggestions, notes = await without(rested)
        if len(suggestions) < question.n and rested != put_aside and not topic:  # all were suggested lately: repeat
            suggestions, notes = await without(put_aside)

    async with app.db.write() as conn:
        if await members.get(conn, ctx.id):
            await opinions.rest(conn, ctx.id, [each.song.id for each in suggestions], now, now + SUGGESTION_REST)
    plain = ListKind.DISCOVER if question.mode is Mode.DISCOVER else ListKind.RECOMMEND
    await log.record(app, ctx, suggestions, ListKind.REQUEST if topic else plain, method)
    quiet_since = next((play.ended_at for play in latest if now - play.ended_at > QUIET and not topic), None)
    return Recommendations(suggestions, notes, quiet_since, plays < THIN_HISTORY and not topic, method)


async def _by_method(
    app: App, ctx: RequestContext, question: Question, understood: Interpretation
) -> tuple[list[Suggestion], Notes]:
    """The single methods use the server's listening alone."""
    options = replace(question.options, seed_song=understood.seeds[0].id if understood.seeds else None)
    picks = await app.models.ask(ctx.member, lambda model: model.next_songs(ctx.id, question.at, question.n, options))
    return await describe(app, ctx, picks, warn=True), Notes(question.mode, understood)
