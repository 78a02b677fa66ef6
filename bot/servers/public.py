"""Whom a message in the channel may name or draw on: the members who have chosen public answers."""

from bot.app import App
from bot.members.context import RequestContext
from bot.members.sql import members
from bot.servers.sql import posts


async def private_members(app: App, audience: frozenset[int]) -> frozenset[int]:
    """Those whom no message in the channel may name, unless they put it there themselves."""
    async with app.db.read() as conn:
        return audience - await posts.public_members(conn, audience)


async def how_many_public(app: App, guild: int) -> tuple[int, int]:
    """How many of a server's visible members have public answers, and how many there are."""
    async with app.db.read() as conn:
        visible = await members.visible(conn, guild)
        return len(await posts.public_members(conn, visible)), len(visible)


async def nameable(app: App, ctx: RequestContext) -> frozenset[int]:
    """Whom an answer may name that is shown as the asker chose: in the channel, or else to them alone."""
    if not ctx.member.public_answers:
        return ctx.audience
    return ctx.audience - await private_members(app, ctx.audience)


async def narrowed(app: App, ctx: RequestContext) -> RequestContext | None:
    """For a post that nobody asked for: the context with only those members, if any, seen as one of them.

    The music service stays that of `ctx`.
    """
    async with app.db.read() as conn:
        audience = await posts.public_members(conn, ctx.audience)
        viewer = await members.get(conn, ctx.id if ctx.id in audience else min(audience)) if audience else None
    return RequestContext(viewer, ctx.guild, audience).linking_to(ctx.service) if viewer else None
