"""A mix that is fair to several members at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.errors import UserError
from bot.features import askers
from bot.features.app import App
from bot.features.askers import Asker
from bot.features.suggestions import Suggestion, describe, options_for
from bot.store import members
from bot.store.songs import Song

NOBODY = "Nobody in that group has run /start on this server, so there is no listening to go on."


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
    asker: Asker,
    count: int,
    who: Iterable[int] | None = None,
    *,
    fresh: bool = False,
    voted_out: Sequence[int] = (),
) -> Mix:
    """For those of `who` that are in the asker's audience, or for all of it. `fresh` keeps to songs new to all."""
    listeners = asker.audience if who is None else asker.audience.intersection(who)
    if not listeners:
        raise UserError(NOBODY)
    options, now = await options_for(app, asker, listeners), app.clock()
    picks = await app.models.ask(
        asker.member,
        lambda model: model.for_group(sorted(listeners), now, count, options, fresh=fresh, voted_out=voted_out),
    )
    return Mix(listeners, fresh, await describe(app, picks))


async def server_mix(app: App, guild: int, count: int, *, fresh: bool = False) -> Mix:
    """For everyone visible on a server, when nobody in particular is asking."""
    async with app.db.read() as conn:
        visible = await members.visible(conn, guild)
    if not visible:
        raise UserError(NOBODY)
    anyone = await askers.on_discord(app, min(visible), guild)  # a mix is the same whoever asks
    return await mix(app, anyone, count, fresh=fresh)
