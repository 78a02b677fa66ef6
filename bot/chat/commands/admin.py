"""/admin: a server's announcement channel and schedules. Managers need not have run /start."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.cards import Card, show
from bot.chat.guard import Interaction
from bot.chat.managers import announce_in, require_manager
from bot.features import admin as options

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

admin = app_commands.Group(
    name="admin",
    description="This server's announcement channel and schedules",
    default_permissions=discord.Permissions(manage_guild=True),
)


@admin.command(name="channel", description="Choose where the server's mix is announced")
@app_commands.describe(channel="Default: this one", off="Announce nowhere")
async def set_channel(interaction: Interaction, channel: discord.TextChannel | None = None, off: bool = False) -> None:
    guild = require_manager(interaction)
    if off:
        await options.announce_in(interaction.client.app, guild, None)
        await show(interaction, Card("Announcements are off", ["Schedules go on, and announce nothing."]))
        return
    chosen = await announce_in(interaction, channel)
    await show(interaction, Card("Announcement channel set", [f"The server's mix is announced in {chosen.mention}."]))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(admin)
