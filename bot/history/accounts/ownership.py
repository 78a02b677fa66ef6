"""Whose an account is, when several members of a server have linked it.

Nobody proves that an account is theirs, so a link is never refused and always fills the member's own history. Only
counts across a server leave out the extra links, and they look at the members visible on that server alone.
"""

from bot.app import App
from bot.errors import UserError
from bot.history.sql import links, shared_accounts
from bot.history.sql.shared_accounts import SharedAccount
from bot.members.context import RequestContext
from bot.members.sql import members


async def shared(app: App, guild: int) -> list[SharedAccount]:
    async with app.db.read() as conn:
        return await shared_accounts.among_members(conn, await members.visible(conn, guild), guild)


async def counts_for_another(app: App, ctx: RequestContext, source: str) -> bool:
    """Whether the account that the member linked on this service counts for someone else in their audience."""
    async with app.db.read() as conn:
        link = await links.get(conn, ctx.id, source)
        found = await shared_accounts.among_members(conn, ctx.audience, ctx.guild)
    return link is not None and any(link.origin in account.members and account.owner != ctx.id for account in found)


async def settle(app: App, guild: int, member: int) -> list[SharedAccount]:
    """Make the accounts that a member shares with others count for that member on this server. Returns them."""
    async with app.db.write() as conn:
        found = await shared_accounts.among_members(conn, await members.visible(conn, guild), guild)
        theirs = [account for account in found if member in account.members.values()]
        if not theirs:
            raise UserError("That member shares no linked account with anyone on this server.")
        for account in theirs:
            await shared_accounts.choose(conn, guild, account, member)
    return theirs
