"""A mix that is fair to several members at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.app import App
from bot.catalog import world
from bot.catalog.sql import visibility
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.members.sql import favourites, opinions
from bot.outcomes import log
from bot.recommend import answering, requests
from bot.recommend.answering import Notes
from bot.recommend.requests import NOTHING, TypedRequest
from bot.recommend.suggestions import ARTIST_CAP, Suggestion, options_for
from recommender import Mode, Question, Request

NOBODY = "Nobody in that group has run /start on this server, so there is no listening to go on."
NOTHING_FRESH = "No song known here is new to all of them yet. Leave out fresh, or try a smaller group."


@dataclass(frozen=True)
class Mix:
    listeners: frozenset[int]
    fresh: bool
    suggestions: list[Suggestion]  # empty when there is too little to go on
    notes: Notes

    @property
    def songs(self) -> list[Song]:
        return [suggestion.song for suggestion in self.suggestions]


async def suggest(
    app: App, ctx: RequestContext, count: int, who: Iterable[int] | None, asked: TypedRequest, *, fresh: bool
) -> Mix:
    """A mix that the member asked to see. It is logged for them alone, since the others may never see it."""
    found = await mix(app, ctx, count, who, asked, fresh=fresh)
    if ctx.id in found.listeners:
        await log.record(app, ctx, found.suggestions, log.ListKind.GROUP)
    return found


async def mix(
    app: App,
    ctx: RequestContext,
    count: int,
    who: Iterable[int] | None = None,
    asked: TypedRequest | Request = NOTHING,
    *,
    fresh: bool = False,
    rested: Iterable[int] = (),
    begun: Sequence[int] = (),
    artist_cap: int = ARTIST_CAP,
) -> Mix:
    """A mix for those of `who` that are in the member's audience, or for all of it.

    `fresh` keeps to songs new to all. The mix opens with the songs of `begun`, and has none of `rested`.
    """
    listeners = ctx.audience if who is None else ctx.audience.intersection(who)
    if not listeners:
        raise UserError(NOBODY)
    async with app.db.read() as conn:
        put_aside = await opinions.put_aside(conn, listeners, app.clock())
        visible = await visibility.known_to(conn, ctx.audience, begun)
        loved = await favourites.by_member(conn, listeners)
    opening = tuple(song for song in begun if song in visible)
    options = replace(await options_for(app, ctx, listeners), rested=put_aside.union(rested), artist_cap=artist_cap)
    question = Question(
        Mode.GROUP,
        tuple(sorted(listeners)),
        app.clock(),
        count,
        options,
        fresh=fresh,
        begun=opening,
        favourites=loved,
    )
    async with world.fetching(app, answering.time_allowed(Mode.GROUP)) as fetcher:
        understood = await requests.interpret(app, ctx, fetcher, asked)
        return Mix(listeners, fresh, *await answering.answer(app, ctx, fetcher, question, understood))
