"""/admin: a server's announcement channel and schedules. Managers need not have run /start."""

from typing import TYPE_CHECKING, Literal

import discord
from discord import app_commands

from bot.chat.cards import Card, show
from bot.chat.interactions import Interaction
from bot.chat.managers import can_announce_in, fit_for_announcing, require_manager
from bot.chat.requests import For, Names, request_options, typed_request
from bot.chat.schedules import SCHEDULE_HELP, Hour, Size, playlist_line, schedule_server_mix
from bot.playlists import schedules
from bot.playlists.options import PlaylistOptions, ScheduleOptions
from bot.playlists.recipes import DEFAULT_HOUR, DEFAULT_SIZE, Every, Weekday
from bot.servers import options

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

admin = app_commands.Group(
    name="admin",
    description="This server's announcement channel and schedules",
    default_permissions=discord.Permissions(manage_guild=True),
)


@admin.command(name="show", description="This server's announcement channel and scheduled mix")
async def overview(interaction: Interaction) -> None:
    app, guild = interaction.client.app, require_manager(interaction)
    mix = await schedules.server_mix(app, guild)
    scheduled = playlist_line(mix) if mix and mix.schedule else "None. **/admin schedule** starts one."
    channel = _channel_line(interaction, await options.announcement_channel(app, guild))
    await show(interaction, Card("This server", ["### Announcements", channel, "### Scheduled mix", scheduled]))


def _channel_line(interaction: Interaction, number: int | None) -> str:
    if number is None:
        return "Off. **/admin channel** chooses where they go."
    channel = interaction.guild and interaction.guild.get_channel(number)
    if not channel:
        return "Their channel is gone. **/admin channel** chooses another."
    return channel.mention + ("" if can_announce_in(channel) else ", where Auxcord may no longer post.")


@admin.command(name="channel", description="Choose where the server's mix is announced")
@app_commands.describe(channel="Default: this one", off="Announce nowhere")
async def set_channel(interaction: Interaction, channel: discord.TextChannel | None = None, off: bool = False) -> None:
    guild = require_manager(interaction)
    if off:
        await options.announce_in(interaction.client.app, guild, None)
        await show(interaction, Card("Announcements are off", ["Schedules go on, and announce nothing."]))
        return
    chosen = fit_for_announcing(channel or interaction.channel)
    await schedules.announce_server_mix_in(interaction.client.app, guild, chosen.id)
    await show(interaction, Card("Announcement channel set", [f"The server's mix is announced in {chosen.mention}."]))


@admin.command(description="Refresh the server's mix daily or weekly, or change when")
@app_commands.describe(**SCHEDULE_HELP)
@request_options
async def schedule(
    interaction: Interaction,
    every: Literal["day", "week"] = "week",
    hour: Hour = DEFAULT_HOUR,
    day: Weekday | None = None,
    channel: discord.TextChannel | None = None,
    count: Size = DEFAULT_SIZE,
    fresh: bool = False,
    for_: For | None = None,
    song: Names | None = None,
    artist: Names | None = None,
) -> None:
    timing = ScheduleOptions(Every(every), hour, day, channel.id if channel else None)
    await schedule_server_mix(
        interaction, PlaylistOptions(count=count, fresh=fresh, asked=typed_request(for_, song, artist)), timing, channel
    )


@admin.command(description="End the schedule of the server's mix")
async def stop(interaction: Interaction) -> None:
    await schedules.stop_server_mix(interaction.client.app, require_manager(interaction))
    await show(interaction, Card("The server's mix is stopped", ["It keeps the songs that it has now."]))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(admin)
