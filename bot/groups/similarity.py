"""Which members are nearest to one another in taste."""

from dataclasses import dataclass
from functools import partial

from bot.app import App
from bot.catalog.sql import artists, songs
from bot.catalog.sql.songs import Song
from bot.errors import BRING_HISTORY, UserError
from bot.members.context import RequestContext
from bot.members.sql.members import LOCAL_LISTENER
from bot.recommend.suggestions import options_for
from bot.stats import listening
from recommender import Recommender

MOST_COMPARED_QUICKLY = 4_000  # members, in about 100 ms


@dataclass(frozen=True)
class TasteMatch:
    member: int
    likeness: float
    shared_artists: tuple[str, ...]
    to_borrow: list[Song]


async def matches(app: App, ctx: RequestContext, count: int, other: int | None = None) -> list[TasteMatch]:
    """The members nearest to the member in taste, or just how `other` compares."""
    if other == ctx.id:
        raise UserError("You match yourself perfectly. Name someone else, or nobody to see who is nearest.")
    others, options = sorted(ctx.audience) if other is None else [other], await options_for(app, ctx)
    question = partial(Recommender.neighbours, member=ctx.id, others=others, at=app.clock(), n=count, options=options)
    found = await app.models.ask(ctx.member, question, slow=len(others) > MOST_COMPARED_QUICKLY)
    if not found and not await listening.recent(app, ctx, 1):
        raise UserError("You have no plays to compare yet. Play a few songs.", BRING_HISTORY)
    if not found and ctx.id == LOCAL_LISTENER:
        raise UserError("The local listener has nobody to compare with. Give --member ID to ask for a Discord user.")
    if not found:  # the same words whether someone is hidden, has left, never opted in or has no plays
        whom = "Nobody else here has" if other is None else "That member has no"
        raise UserError(f"{whom} listening to compare with. People count once they have run /start and played a song.")
    async with app.db.read() as conn:
        known = await songs.get(conn, [song for each in found for song in each.to_borrow], ctx)
        spelled = await artists.respell(conn, {name for each in found for name in each.shared_artists}, ctx)
    return [
        TasteMatch(
            each.member,
            each.likeness,
            tuple(spelled[name] for name in each.shared_artists if name in spelled),
            [known[s] for s in each.to_borrow if s in known],
        )
        for each in found
    ]
