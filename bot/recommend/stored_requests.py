"""Remembering a request, so that More and the nudges can repeat it."""

from bot.app import App
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.members.sql import members
from bot.recommend import sql
from recommender import Nudge, Request


async def remember(app: App, ctx: RequestContext, request: Request, mix: int | None = None) -> int | None:
    """Returns the request's id. An empty request is not stored, and has none."""
    if not request:
        return None
    async with app.db.write() as conn:
        erased = await members.get(conn, ctx.id) is None
        return None if erased else await sql.add(conn, ctx.id, request, app.clock(), mix)


async def recall(app: App, ctx: RequestContext, number: int | None, nudge: Nudge | None = None) -> Request:
    """The member's stored request, or the empty one for no `number`, moved one step by `nudge`."""
    async with app.db.read() as conn:
        request = Request() if number is None else await sql.get(conn, number, ctx.id)
    if request is None:
        raise UserError("That request has expired. Run the command again.")
    return request.nudged(nudge) if nudge else request
