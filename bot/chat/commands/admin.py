"""/admin: a server's Join button, weekly posts and scheduled mix. Managers need not have run /start."""

from typing import TYPE_CHECKING, Literal

import discord
from discord import app_commands

from bot.chat.cards import Card, post, show
from bot.chat.commands.welcome import invitation
from bot.chat.interactions import Interaction
from bot.chat.managers import can_announce_in, fit_for_announcing, require_manager
from bot.chat.requests import For, Names, request_options, typed_request
from bot.chat.schedules import SCHEDULE_HELP, Hour, Size, playlist_line, schedule_server_mix
from bot.chat.text import escape
from bot.playlists import listing, schedules
from bot.playlists.options import PlaylistOptions, ScheduleOptions
from bot.playlists.recipes import DEFAULT_HOUR, DEFAULT_SIZE, Every, Weekday
from bot.playlists.words import when
from bot.servers import options, posts, public
from bot.servers.posts import DIGEST_HOUR, RELEASES_HOUR, Post
from bot.servers.words import ONLY_PUBLIC
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

POSTS = {Post.DIGEST: "Weekly digest", Post.RELEASES: "Friday releases"}
HOW_TO_COUNT = "The others keep their answers private. They can change that under **/start** or the Join button."
PREVIEWS = {Post.DIGEST: "/digest", Post.RELEASES: "/releases who:server"}
NOT_LOOKING = "This Auxcord is set to look nothing up, so it will find no releases until whoever runs it changes that."
POST_HELP = {"channel": "Default: this one", "off": "Stop posting it"}

admin = app_commands.Group(
    name="admin",
    description="This server's Join button, weekly posts and scheduled mix",
    default_permissions=discord.Permissions(manage_guild=True),
)


@admin.command(name="show", description="This server's weekly posts, announcement channel and scheduled mix")
async def overview(interaction: Interaction) -> None:
    app, guild = interaction.client.app, require_manager(interaction)
    mix = await schedules.server_mix(app, guild)
    scheduled = "None. **/admin schedule** starts one."
    if mix and mix.schedule:
        scheduled = playlist_line(await listing.describe(app, mix))
    announced = await options.announcement_channel(app, guild)
    lines = ["### Announcements", _channel_line(interaction, announced, "channel"), "### Scheduled mix", scheduled]
    for kind, title in POSTS.items():
        setting = await posts.setting(app, guild, kind)
        lines += [f"### {title}", _channel_line(interaction, setting.channel if setting else None, kind)]
        lines += [f"-# {escape(when(setting.timing))}"] if setting else []
    await show(interaction, Card("This server", lines, "/admin join posts a button with which members opt in."))


def _channel_line(interaction: Interaction, number: int | None, command: str) -> str:
    if number is None:
        return f"Off. **/admin {command}** chooses a channel."
    channel = interaction.guild and interaction.guild.get_channel(number)
    if not channel:
        return f"The channel is gone. **/admin {command}** chooses another."
    return channel.mention + ("" if can_announce_in(channel) else ", where Auxcord may no longer post.")


@admin.command(name="join", description="Post a Join button, with which members opt in")
@app_commands.describe(channel="Default: this one")
async def post_invitation(interaction: Interaction, channel: discord.TextChannel | None = None) -> None:
    require_manager(interaction)
    chosen = fit_for_announcing(channel or interaction.channel)
    await post(chosen, invitation())
    await show(
        interaction, Card("The Join button is posted", [f"It is in {chosen.mention}. Pin it: it never expires."])
    )


@admin.command(description="Post the server's week: what spread, what rose, new crowns and a mix")
@app_commands.describe(**POST_HELP, day="Default: Sunday", hour=f"In your time zone (default {DIGEST_HOUR})")
async def digest(
    interaction: Interaction,
    channel: discord.TextChannel | None = None,
    day: Weekday = Weekday.Sunday,
    hour: Hour = DIGEST_HOUR,
    off: bool = False,
) -> None:
    await _switch(interaction, Post.DIGEST, channel, day, hour, off)


@admin.command(description="Post new releases by the server's artists every Friday")
@app_commands.describe(**POST_HELP, hour=f"In your time zone (default {RELEASES_HOUR})")
async def releases(
    interaction: Interaction, channel: discord.TextChannel | None = None, hour: Hour = RELEASES_HOUR, off: bool = False
) -> None:
    await _switch(interaction, Post.RELEASES, channel, Weekday.Friday, hour, off)


async def _switch(
    interaction: Interaction, kind: Post, channel: discord.TextChannel | None, day: Weekday, hour: int, off: bool
) -> None:
    app, guild = interaction.client.app, require_manager(interaction)
    if off:
        await posts.switch_off(app, guild, kind)
        await show(interaction, Card(f"{POSTS[kind]}: off"))
        return
    chosen = fit_for_announcing(channel or interaction.channel)
    timing = await posts.switch_on(app, guild, kind, chosen.id, interaction.user.id, day, hour)
    lines = [f"It is posted in {chosen.mention} {escape(when(timing))}, unless there is nothing to tell."]
    counting, visible = await public.how_many_public(app, guild)
    if counting < visible:
        lines.append(f"It counts **{counting:,} of {counted(visible, 'member')}** so far. {HOW_TO_COUNT}")
    if kind is Post.RELEASES and app.settings.offline:
        lines.append(NOT_LOOKING)
    elif counting:
        lines.append(f"**{PREVIEWS[kind]}** shows one now.")
    await show(interaction, Card(f"{POSTS[kind]}: on", lines, ONLY_PUBLIC))


@admin.command(name="channel", description="Choose where the server's mix is announced")
@app_commands.describe(channel="Default: this one", off="Announce it nowhere")
async def set_channel(interaction: Interaction, channel: discord.TextChannel | None = None, off: bool = False) -> None:
    guild = require_manager(interaction)
    if off:
        await options.announce_in(interaction.client.app, guild, None)
        await show(
            interaction, Card("Announcements are off", ["The server's mix is not announced. No schedule changes."])
        )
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
