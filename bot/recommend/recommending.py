"""Songs for one member: for right now, from a song, or never heard."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.app import App
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.members.sql import opinions
from bot.members.sql.opinions import SUGGESTION_REST
from bot.recommend.suggestions import Suggestion, describe, options_for
from bot.stats.listening import playing_now
from bot.stats.sql import play_counts
from recommender import Method, Options, Pick, Recommender

NEW_SHARE = 1 / 3
ADVENTURE = 0.3  # the default share of unfamiliar artists; the plain ranking gives almost none
QUIET = timedelta(minutes=30)
THIN_HISTORY = 200


@dataclass(frozen=True)
class Recommendations:
    suggestions: list[Suggestion]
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
    seed: Song | None = None,
    *,
    more: bool = False,
) -> Recommendations:
    """Songs for now, or from `seed`. Given a method or seed, recent suggestions are left out only with `more`."""
    playing = await playing_now(app, ctx)
    options = replace(
        await options_for(app, ctx),
        method=method,
        new_share=NEW_SHARE,
        seed_song=seed.id if seed else None,
        playing=playing.song.id if playing and playing.song else None,
    )
    answer = await _suggest(
        app,
        ctx,
        count,
        lambda model, options: model.next_songs(ctx.id, app.clock(), count, options),
        options,
        unrepeated=more or (method is Method.RANKER and seed is None),
    )
    return replace(answer, quiet_since=None) if playing or seed else answer


async def discover(app: App, ctx: RequestContext, count: int, adventure: float | None = None) -> Recommendations:
    dial = ADVENTURE if adventure is None else adventure
    answer = await _suggest(
        app,
        ctx,
        count,
        lambda model, options: model.discover(ctx.id, app.clock(), count, options, adventure=dial),
        await options_for(app, ctx),
        unrepeated=True,
    )
    return replace(answer, quiet_since=None)


async def _suggest(
    app: App,
    ctx: RequestContext,
    count: int,
    query: Callable[[Recommender, Options], list[Pick]],
    options: Options,
    *,
    unrepeated: bool,
) -> Recommendations:
    now = app.clock()
    async with app.db.read() as conn:
        put_aside = await opinions.put_aside(conn, [ctx.id], now)
        rested = await opinions.resting(conn, [ctx.id], now) if unrepeated else put_aside
        latest = await play_counts.recent(conn, ctx.id, 1)
        plays = await play_counts.count(conn, ctx.id, up_to=THIN_HISTORY)

    def ask(model: Recommender) -> list[Pick]:
        picks = query(model, replace(options, rested=rested))
        if len(picks) < count and rested != put_aside:  # everything was suggested lately, so allow repeats
            return query(model, replace(options, rested=put_aside))
        return picks

    suggestions = await describe(app, ctx, await app.models.ask(ctx.member, ask), warn=True)
    if suggestions and plays:  # a listener with no plays may have no row in `members`
        async with app.db.write() as conn:
            await opinions.rest(conn, ctx.id, [each.song.id for each in suggestions], now, now + SUGGESTION_REST)
    quiet = [play.ended_at for play in latest if now - play.ended_at > QUIET]
    return Recommendations(suggestions, quiet[0] if quiet else None, plays < THIN_HISTORY, options.method)
