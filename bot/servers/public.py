"""Whom a post that nobody asked for may draw on: the members who have chosen public answers."""

from bot.app import App
from bot.members.context import RequestContext
from bot.members.sql import members
from bot.servers.sql import posts


async def narrowed(app: App, ctx: RequestContext) -> RequestContext | None:
    """The context with only those members, seen as one of them. None if there are none."""
    async with app.db.read() as conn:
        audience = await posts.public_members(conn, ctx.audience)
        viewer = await members.get(conn, ctx.id if ctx.id in audience else min(audience)) if audience else None
    return RequestContext(viewer, ctx.guild, audience) if viewer else None
