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
from recommender import Answer, Mode, Question, Recommender, Shortfall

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
    question = await records.adapted(app, ctx, replace(question, request=understood.request))
    found = await _recent_or_new(app, ctx, fetcher, question)
    asked_for = [*found.request.artists, *(artist for artist, _ in found.request.songs)]
    suggestions = await describe(app, ctx, found.picks, warn=question.mode is not Mode.GROUP, asked_for=asked_for)
    understood = replace(understood, request=found.request, unknown=(*understood.unknown, *found.unknown))
    down, slow = frozenset(fetcher.down), frozenset(fetcher.slow)
    return suggestions, Notes(question.mode, understood, found.shortfall, down, slow, app.settings.offline)


async def _recent_or_new(app: App, ctx: RequestContext, fetcher: world.Fetcher, question: Question) -> Answer:
    """An answer on a topic is kept for a repeat, if no service was missed. An import, undo or erasure ends that."""
    if not question.request.has_topic:
        return await _new(app, ctx, fetcher, question)
    async with app.db.read() as conn:
        catalog = (await state.counts(conn))[state.Counter.CATALOG]
    key = (ctx.id, ctx.member.revision, catalog, fetcher.erasures, replace(question, at=EPOCH))
    if (found := app.answers.get(key, question.at)) is None:
        found = await _new(app, ctx, fetcher, question)
        if not (fetcher.down or fetcher.slow):
            app.answers.put(key, question.at, found)
    return found


async def _new(app: App, ctx: RequestContext, fetcher: world.Fetcher, question: Question) -> Answer:
    """The answer, with every song stored and under its id."""
    known = await world.gather_for(fetcher, ctx, question)
    large = len(question.members) > LARGE_GROUP
    found = await app.models.ask(ctx.member, partial(Recommender.answer, question=question, world=known), slow=large)
    tracks = [NamedSong(track.artist, track.title, duration_ms=track.duration_ms) for track in found.tracks.values()]
    ids = dict(zip(found.tracks, await naming.store(app, ctx, tracks), strict=True))
    return replace(found, picks=found.with_ids(ids), tracks={})
