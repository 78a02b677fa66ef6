"""A mix that is fair to several members at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.app import App
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.members.sql import opinions
from bot.recommend.suggestions import Suggestion, describe, options_for

NOBODY = "Nobody in that group has run /start on this server, so there is no listening to go on."
NOTHING_FRESH = "No song known here is new to all of them yet. Leave out fresh, or try a smaller group."


@dataclass(frozen=True)
class Mix:
    listeners: frozenset[int]
    fresh: bool
    suggestions: list[Suggestion]  # empty when there is too little listening to go on

    @property
    def songs(self) -> list[Song]:
        return [suggestion.song for suggestion in self.suggestions]


async def mix(
    app: App,
    ctx: RequestContext,
    count: int,
    who: Iterable[int] | None = None,
    *,
    fresh: bool = False,
    rested: Iterable[int] = (),
    begun: Sequence[int] = (),
) -> Mix:
    """A mix for the members of `who` who are in the audience, or by default for the whole audience.

    `fresh` keeps to songs new to all. The mix opens with the songs of `begun`, and has none of `rested`.
    """
    listeners = ctx.audience if who is None else ctx.audience.intersection(who)
    if not listeners:
        raise UserError(NOBODY)
    async with app.db.read() as conn:
        put_aside = await opinions.put_aside(conn, listeners, app.clock())
    options = replace(await options_for(app, ctx, listeners), rested=put_aside.union(rested))
    picks = await app.models.ask(
        ctx.member,
        lambda model: model.for_group(sorted(listeners), app.clock(), count, options, fresh=fresh, begun=begun),
    )
    return Mix(listeners, fresh, await describe(app, ctx, picks))
