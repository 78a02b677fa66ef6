"""/playlist."""

from typing import TYPE_CHECKING, Literal

import discord
from discord import app_commands

from bot.app import App
from bot.chat import notifications
from bot.chat.cards import Card, show
from bot.chat.feedback import feedback_menus
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import suggestion_lines
from bot.chat.managers import can_announce_in, require_manager
from bot.chat.options import COUNT_HELP, DEFAULT_COUNT, Count, Text, completing
from bot.chat.requests import For, Names, framed, request_options, typed_request
from bot.chat.saving import delivery_card, list_controls
from bot.chat.schedules import (
    FRESH_HELP,
    SCHEDULE_HELP,
    SIZE_HELP,
    Hour,
    Size,
    playlist_line,
    schedule_server_mix,
)
from bot.chat.song_lists import FILE_HELP, PLAYLIST_HELP, complete_playlist, song_list
from bot.chat.text import escape, shorten
from bot.chat.who import WHO_HELP, Who, members_meant
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.playlists import extending, listing, making, schedules
from bot.playlists.options import PlaylistOptions, ScheduleOptions
from bot.playlists.recipes import DEFAULT_HOUR, DEFAULT_SIZE, Every, PlaylistKind, Weekday
from bot.playlists.sql.house_playlists import HousePlaylist
from bot.playlists.words import when
from bot.recommend.words import nothing_found
from bot.taste import clustering

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

MOST_LISTED = 20

Name = app_commands.Range[str, 1, making.NAME_LIMIT]
NAME_HELP = "Anyone with the link sees it. The default names nobody"
SAVE_WHOLE = "Save with the original"
CLUSTER_HELP = "Which taste cluster (default: your biggest)"
SOURCES = [app_commands.Choice(name=of.value, value=of.value) for of in PlaylistKind]
AUTO_LABELS = {
    PlaylistKind.RECOMMENDATIONS: "a personal mix",
    PlaylistKind.GROUP: "the server's mix (needs Manage Server)",
}
AUTO_SOURCES = [app_commands.Choice(name=AUTO_LABELS.get(of, of.value), value=of.value) for of in PlaylistKind]

group = app_commands.Group(name="playlist", description="Spotify playlists, once or on a schedule")


@completing
async def complete_cluster(app: App, ctx: RequestContext, text: str) -> list[tuple[str, str]]:
    clusters, typed = await clustering.clusters(app, ctx), text.casefold()
    return [(f"{each.number}. {each.name}", str(each.number)) for each in clusters if typed in each.name.casefold()]


@group.command(description="Make a Spotify playlist, with no sign-in")
@app_commands.describe(of="What goes in it (default: recommendations)", count=SIZE_HELP, name=NAME_HELP)
@app_commands.describe(cluster=CLUSTER_HELP, who=WHO_HELP, fresh=FRESH_HELP)
@app_commands.choices(of=SOURCES)
@app_commands.autocomplete(cluster=complete_cluster)
@request_options
async def create(
    interaction: Interaction,
    of: str | None = None,
    for_: For | None = None,
    song: Names | None = None,
    artist: Names | None = None,
    count: Size = DEFAULT_SIZE,
    name: Name | None = None,
    cluster: Text | None = None,
    who: Who | None = None,
    fresh: bool = False,
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    kind = PlaylistKind(of) if of else PlaylistKind.GROUP if who else None
    options = PlaylistOptions(
        kind, count, name, cluster, fresh, members_meant(interaction, who), typed_request(for_, song, artist)
    )
    await show(interaction, delivery_card(await making.create(app, ctx, options)))


@group.command(description="Songs that continue a playlist")
@app_commands.describe(playlist=PLAYLIST_HELP, file=FILE_HELP, count=COUNT_HELP)
@app_commands.autocomplete(playlist=complete_playlist)
@request_options
async def extend(
    interaction: Interaction,
    playlist: Text | None = None,
    file: discord.Attachment | None = None,
    for_: For | None = None,
    song: Names | None = None,
    artist: Names | None = None,
    count: Count = DEFAULT_COUNT,
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    given = await song_list(interaction, ctx, playlist, file)
    extension = await extending.extend(app, ctx, given, count, typed_request(for_, song, artist))
    if not extension.suggestions:
        raise nothing_found(extension.notes)
    as_is = bool(extension.notes.understood.request)
    songs = [each.song for each in extension.suggestions]
    controls = [
        *feedback_menus(songs),
        *await list_controls(interaction, ctx, "Playlist continuation", songs, as_is=as_is),
        *await list_controls(
            interaction, ctx, extending.NAME, extension.whole, keep_order=True, as_is=as_is, label=SAVE_WHOLE
        ),
    ]
    lines = framed(extension.notes, suggestion_lines(extension.suggestions, for_playlist=True), len(songs))
    await show(interaction, Card(f"More for {escape(given.name)}", lines, controls=controls, shareable=True))


@group.command(description="Keep a playlist fresh, daily or weekly, at the same link")
@app_commands.describe(of="What goes in it (default: a personal mix)", name=NAME_HELP, cluster=CLUSTER_HELP)
@app_commands.describe(**SCHEDULE_HELP)
@app_commands.choices(of=AUTO_SOURCES)
@app_commands.autocomplete(cluster=complete_cluster)
@request_options
async def auto(
    interaction: Interaction,
    of: str | None = None,
    for_: For | None = None,
    song: Names | None = None,
    artist: Names | None = None,
    every: Literal["day", "week"] = "week",
    hour: Hour = DEFAULT_HOUR,
    day: Weekday | None = None,
    channel: discord.TextChannel | None = None,
    count: Size = DEFAULT_SIZE,
    name: Name | None = None,
    cluster: Text | None = None,
    fresh: bool = False,
) -> None:
    options = PlaylistOptions(
        PlaylistKind(of) if of else None, count, name, cluster, fresh, asked=typed_request(for_, song, artist)
    )
    timing = ScheduleOptions(Every(every), hour, day, channel.id if channel else None)
    if options.kind is PlaylistKind.GROUP:
        await schedule_server_mix(interaction, options, timing, channel)
        return
    app, ctx = interaction.client.app, await context_of(interaction)
    if channel and not (can_announce_in(channel) and _may_post(interaction, channel)):
        raise UserError("Choose a channel where both you and Auxcord may send messages with embeds.")
    scheduled = await schedules.start(app, ctx, options, timing)
    if channel:
        news = f"Each edition is announced in {channel.mention}."
    else:
        news = "Songs that cannot be put on Spotify come to you in a direct message."
    opening = f"It gets new songs {escape(when(scheduled.timing))} (**/settings** has your time zone). {news}\n"
    await show(interaction, delivery_card(scheduled.delivery, [opening]))


@group.command(name="list", description="Your playlists and their schedules")
async def list_(interaction: Interaction) -> None:
    app, playlists = interaction.client.app, await _playlists(interaction)
    if not playlists:
        raise await listing.why_none(app)
    lines = []
    for each in playlists[:MOST_LISTED]:
        whose = " · the server's" * (each.member is None)
        lines.append(f"`#{each.id}` {playlist_line(await listing.describe(app, each))}{whose}")
    here = {each.id: _label(each) for each in playlists if each.guild == interaction.guild_id and each.contents.songs}
    controls = [notifications.links.menu("Links and files…", here)] if here else []
    older = len(playlists) - MOST_LISTED
    await show(interaction, Card("Playlists", lines, f"And {older:,} older." if older > 0 else "", controls))


async def complete_made(interaction: Interaction, text: str) -> list[app_commands.Choice[str]]:
    fitting = [each for each in await _playlists(interaction) if text.casefold() in _label(each).casefold()]
    return [app_commands.Choice(name=_label(each), value=f"#{each.id}") for each in fitting[:MOST_LISTED]]


@group.command(description="End a playlist's schedule, or empty it")
@app_commands.describe(playlist="Its name or number", empty="Also take its songs off Spotify, and forget it")
@app_commands.autocomplete(playlist=complete_made)
async def stop(interaction: Interaction, playlist: Text, empty: bool = False) -> None:
    chosen = making.pick(await _playlists(interaction), playlist)
    if chosen.member is None:
        require_manager(interaction)
    await making.stop(interaction.client.app, chosen, empty=empty)
    outcome = "It is emptied as soon as Spotify can be reached." if empty else "It keeps the songs that it has now."
    await show(interaction, Card(f"Stopped {escape(chosen.name)}", [outcome]))


async def _playlists(interaction: Interaction) -> list[HousePlaylist]:
    return await listing.within_reach(interaction.client.app, interaction.user.id, interaction.guild_id)


def _label(playlist: HousePlaylist) -> str:
    return shorten(f"#{playlist.id} {playlist.name}")


def _may_post(interaction: Interaction, channel: discord.TextChannel) -> bool:
    return isinstance(interaction.user, discord.Member) and channel.permissions_for(interaction.user).send_messages


def setup(bot: "Auxcord") -> None:
    bot.add_commands(group)
