"""Scheduled playlists in chat: their options, setting the server's mix, and describing one."""

import discord
from discord import app_commands

from bot.chat.cards import show
from bot.chat.interactions import Interaction
from bot.chat.managers import fit_for_announcing, require_manager
from bot.chat.saving import delivery_card
from bot.chat.text import escape
from bot.playlists import schedules
from bot.playlists.listing import ListedPlaylist
from bot.playlists.options import PlaylistOptions, ScheduleOptions
from bot.playlists.recipes import DEFAULT_HOUR, DEFAULT_SIZE
from bot.playlists.words import standing, when
from bot.servers import options

Hour = app_commands.Range[int, 0, 23]
Size = app_commands.Range[int, 1, 100]
SIZE_HELP = f"How many songs (default {DEFAULT_SIZE})"
FRESH_HELP = "For a group: only songs that are new to everyone"
SCHEDULE_HELP = {
    "every": "How often it gets new songs (default: week)",
    "hour": f"At what hour, in your time zone (default {DEFAULT_HOUR})",
    "day": "On which day, if weekly (default: Monday)",
    "channel": "Announce each new edition here",
    "count": SIZE_HELP,
    "fresh": FRESH_HELP,
}


async def schedule_server_mix(
    interaction: Interaction, mix: PlaylistOptions, timing: ScheduleOptions, channel: discord.TextChannel | None
) -> None:
    app, guild = interaction.client.app, require_manager(interaction)
    if channel:
        fit_for_announcing(channel)
    await interaction.client.recorder.catch_up()
    scheduled = await schedules.start_server_mix(app, guild, interaction.user.id, mix, timing)
    chosen = await options.announcement_channel(app, guild)
    where = f"It is announced in <#{chosen}>." if chosen else "To have it announced, run **/admin channel**."
    await show(
        interaction,
        delivery_card(scheduled.delivery, [f"It gets new songs {escape(when(scheduled.timing))}. {where}\n"]),
    )


def playlist_line(listed: ListedPlaylist) -> str:
    link = [f"[Open in Spotify]({listed.url})"] if listed.url else []
    return " · ".join([f"**{escape(listed.playlist.name)}**", *map(escape, standing(listed)), *link])
