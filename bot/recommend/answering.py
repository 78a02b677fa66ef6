"""Answering a question from the server's listening and from what the music services know."""

from dataclasses import dataclass, replace
from functools import partial

from bot.app import App
from bot.catalog import world
from bot.clock import EPOCH
from bot.db import state
from bot.integrations.music import NamedSong
from bot.members.context import RequestContext
from bot.outcomes import records
from bot.recommend import naming
from bot.recommend.requests import Interpretation
from bot.recommend.suggestions import Suggestion, describe
from recommender import Answer, Mode, Question, Recommender, Rounds, Shortfall

LARGE_GROUP = 500  # members; mixing for more takes long enough to hold up other answers


@dataclass(frozen=True)
class Notes:
    """What to tell the member beside the songs."""

    mode: Mode
    understood: Interpretation
    shortfall: Shortfall | None = None
    down: frozenset[str] = frozenset()  # the services that failed
    slow: frozenset[str] = frozenset()  # those that had not answered by the deadline
    offline: bool = False


def time_allowed(mode: Mode) -> float:
    """How many seconds a question may wait for the services."""
    return world.DISCOVER_S if mode is Mode.DISCOVER else world.REQUEST_S


async def answer(
    app: App, ctx: RequestContext, fetcher: world.Fetcher, question: Question, understood: Interpretation
) -> tuple[list[Suggestion], Notes]:
    """Fetch what the question needs, and pick. Picks that nobody here knows are stored for the member."""
    question = replace(question, request=understood.request)
    if question.request.has_topic:
        found = await _on_topic(app, ctx, fetcher, question)
    elif question.mode is Mode.DISCOVER:
        found = await _stored(app, ctx, await _discovery(app, ctx, fetcher, question))
    else:
        found = await _stored(app, ctx, await _new(app, ctx, fetcher, await records.adapted(app, ctx, question)))
    asked_for = [*found.request.artists, *(artist for artist, _ in found.request.songs)]
    suggestions = await describe(app, ctx, found.picks, warn=question.mode is not Mode.GROUP, asked_for=asked_for)
    understood = replace(understood, request=found.request, unknown=(*understood.unknown, *found.unknown))
    down, slow = frozenset(fetcher.down), frozenset(fetcher.slow)
    return suggestions, Notes(question.mode, understood, found.shortfall, down, slow, app.settings.offline)


async def _on_topic(app: App, ctx: RequestContext, fetcher: world.Fetcher, question: Question) -> Answer:
    """The answer is kept for a repeat, if no service was missed."""
    key = await _key(app, ctx, fetcher, question)
    if (found := app.answers.get(key, question.at)) is None:
        found = await _stored(app, ctx, await _new(app, ctx, fetcher, question))
        if not (fetcher.down or fetcher.slow):
            app.answers.put(key, question.at, found)
    return found


async def _discovery(app: App, ctx: RequestContext, fetcher: world.Fetcher, question: Question) -> Answer:
    """One that follows another picks from the songs found for that one, while they fill a list."""
    options = replace(question.options, rested=frozenset(), ignored={})
    key = await _key(app, ctx, fetcher, replace(question, options=options))
    question = await records.adapted(app, ctx, question)
    if earlier := app.discoveries.get(key, question.at):
        found = await app.models.ask(ctx.member, partial(Recommender.answer_again, question=question, earlier=earlier))
        if not found.shortfall:
            return found
    found = await _new(app, ctx, fetcher, question)
    if not (fetcher.down or fetcher.slow or found.shortfall):
        app.discoveries.put(key, question.at, found)
    return found


async def _key(app: App, ctx: RequestContext, fetcher: world.Fetcher, question: Question) -> object:
    """What an answer is kept under. An import, undo or erasure changes it, and so does the refit that follows."""
    async with app.db.read() as conn:
        catalog = (await state.counts(conn))[state.Counter.CATALOG]
    changes = ctx.member.revision, catalog, fetcher.erasures, app.models.taste.replacements
    return ctx.id, changes, replace(question, at=EPOCH)


async def _new(app: App, ctx: RequestContext, fetcher: world.Fetcher, question: Question) -> Answer:
    rounds = Rounds(question)
    known = await world.gather_for(fetcher, ctx, rounds)
    if len(question.members) > LARGE_GROUP:  # a worker cannot be sent a plan that has begun
        return await app.models.ask(ctx.member, partial(Recommender.answer, question=question, world=known), slow=True)
    return await app.models.ask(ctx.member, partial(Recommender.answer_after, rounds=rounds, world=known))


async def _stored(app: App, ctx: RequestContext, found: Answer) -> Answer:
    """The answer, with every song stored and under its id."""
    tracks = [NamedSong(track.artist, track.title, duration_ms=track.duration_ms) for track in found.tracks.values()]
    ids = dict(zip(found.tracks, await naming.store(app, ctx, tracks), strict=True))
    return replace(found, picks=found.with_ids(ids), tracks={}, rankings=())
