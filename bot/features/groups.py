"""A mix that is fair to several members at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.errors import UserError
from bot.features.app import App
from bot.features.askers import Asker
from bot.features.suggestions import Suggestion, describe, options_for
from bot.store import opinions
from bot.store.songs import Song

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
    asker: Asker,
    count: int,
    who: Iterable[int] | None = None,
    *,
    fresh: bool = False,
    rested: Iterable[int] = (),
    begun: Sequence[int] = (),
) -> Mix:
    """For those of `who` that are in the asker's audience, or for all of it.

    `fresh` keeps to songs new to all. The mix opens with the songs of `begun`, and has none of `rested`.
    """
    listeners = asker.audience if who is None else asker.audience.intersection(who)
    if not listeners:
        raise UserError(NOBODY)
    async with app.db.read() as conn:
        put_aside = await opinions.put_aside(conn, listeners, app.clock())
    options = replace(await options_for(app, asker, listeners), rested=put_aside.union(rested))
    picks = await app.models.ask(
        asker.member,
        lambda model: model.for_group(sorted(listeners), app.clock(), count, options, fresh=fresh, begun=begun),
    )
    return Mix(listeners, fresh, await describe(app, picks))
