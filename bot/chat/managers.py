"""Who may change a server's options, and where the bot may announce."""

import discord

from bot.chat.interactions import Interaction
from bot.errors import UserError


def require_manager(interaction: Interaction) -> int:
    """The server, if the member may manage it. A server can override a command's default permissions, but not this."""
    if interaction.guild_id is None or not interaction.permissions.manage_guild:
        raise UserError("That needs the Manage Server permission.")
    return interaction.guild_id


def fit_for_announcing(channel: object) -> discord.TextChannel:
    if not isinstance(channel, discord.TextChannel):
        raise UserError("Announcements need a text channel. Choose one with the channel option.")
    if not can_announce_in(channel):
        raise UserError("Auxcord needs View Channel, Send Messages and Embed Links there. Allow them and try again.")
    return channel


def can_announce_in(channel: discord.abc.GuildChannel) -> bool:
    allowed = channel.permissions_for(channel.guild.me)
    return allowed.view_channel and allowed.send_messages and allowed.embed_links
