"""/admin accounts: whose an account is, when several members have linked it."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.cards import Card, show
from bot.chat.commands.admin import admin
from bot.chat.interactions import Interaction
from bot.chat.managers import require_manager
from bot.chat.text import escape, mention
from bot.history.accounts import ownership
from bot.history.accounts.linking import service_name
from bot.history.sql.shared_accounts import SharedAccount
from bot.words import listed

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

MOST_NAMED = 10


@admin.command(description="Accounts that several members have linked, and whose each is")
@app_commands.describe(owner="The member for whom their linked accounts should count on this server")
async def accounts(interaction: Interaction, owner: discord.User | None = None) -> None:
    app, guild = interaction.client.app, require_manager(interaction)
    if owner:
        await ownership.settle(app, guild, owner.id)
    if shared := await ownership.shared(app, guild):
        footer = "Each counts for one member in this server's totals. The owner option chooses whom."
        await show(interaction, Card("Accounts linked by several members", list(map(_line, shared)), footer))
    else:
        await show(interaction, Card("No account is linked by more than one member here"))


def _line(account: SharedAccount) -> str:
    others = sorted(set(account.members.values()) - {account.owner})[:MOST_NAMED]
    named = f"**{service_name(account.source)}** · {escape(account.name)}"
    return f"{named} counts for {mention(account.owner)}. Also linked by {listed(list(map(mention, others)))}."


def setup(_bot: "Auxcord") -> None:
    """The command belongs to /admin, which its own module adds."""
