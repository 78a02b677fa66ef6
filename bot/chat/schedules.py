"""Scheduled playlists in chat: setting the server's mix, describing a schedule, and the notices."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.cards import Card, post, show
from bot.chat.controls import action
from bot.chat.guard import Interaction, asker_of
from bot.chat.lists import song_lines
from bot.chat.managers import fit_for_announcing, require_manager
from bot.chat.saving import PREVIEW, delivery_card, links_card, spotify_lines
from bot.chat.text import inert, mention
from bot.errors import UserError
from bot.features import admin
from bot.features.playlists import making, schedules
from bot.features.playlists.delivery import Delivery
from bot.recipes import DEFAULT_HOUR, DEFAULT_SIZE, Every, Timing, Weekday
from bot.spotify_links import playlist_url
from bot.store.house_playlists import Playlist
from bot.wording import counted
from bot.wording.playlists import when

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

log = logging.getLogger(__name__)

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


async def timing_of(interaction: Interaction, every: str, hour: int, day: Weekday | None) -> Timing:
    if every == Every.DAY and day is not None:
        raise UserError("A day of the week goes only with a weekly playlist.")
    zone = await schedules.zone_of(interaction.client.app, interaction.user.id)
    return Timing(Every(every), hour, day or Weekday.Monday, zone)


async def schedule_server_mix(
    interaction: Interaction,
    every: str,
    hour: int = DEFAULT_HOUR,
    day: Weekday | None = None,
    count: int = DEFAULT_SIZE,
    fresh: bool = False,
    channel: discord.TextChannel | None = None,
    name: str | None = None,
) -> None:
    app, guild = interaction.client.app, require_manager(interaction)
    timing = await timing_of(interaction, every, hour, day)
    if channel:
        fit_for_announcing(channel)
    await interaction.client.recorder.catch_up()
    _, delivery = await schedules.start_server_mix(app, guild, timing, count, fresh=fresh, name=name)
    if channel:
        await schedules.announce_server_mix_in(app, guild, channel.id)
    chosen = await admin.announcement_channel(app, guild)
    where = f"It is announced in <#{chosen}>." if chosen else "To have it announced, run **/admin channel**."
    await show(interaction, delivery_card(delivery, [f"It gets new songs {inert(when(timing))}. {where}\n"]))


def playlist_line(playlist: Playlist, timing: Timing | None = None) -> str:
    """`timing` is for when the owner's time zone may have changed since it was set."""
    parts = [f"**{inert(playlist.name)}**"]
    if playlist.schedule:
        parts += [counted(len(playlist.contents.songs), "song"), inert(when(timing or playlist.schedule.timing))]
    if playlist.spotify_id:
        parts.append(f"[Open in Spotify]({playlist_url(playlist.spotify_id)})")
    if playlist.pending:
        parts.append("its latest songs are not on Spotify")
    return " · ".join(parts)


@action("playlist files")
async def links(interaction: Interaction, playlist: str) -> None:
    name, songs = await making.contents(interaction.client.app, await asker_of(interaction), int(playlist))
    await show(interaction, links_card(name, songs))


async def announce(bot: "Auxcord", playlist: Playlist, delivery: Delivery, channel: int | None) -> None:
    """With no channel, a member is written to only when the link does not tell the whole story.

    Raises if Discord fails, but not if it refuses: only the first is worth another try.
    """

    async def send(destination: discord.abc.Messageable, card: Card) -> None:
        # Discord drops a message whose nonce it has just seen, so a try that follows a lost answer doubles nothing.
        for page, message in enumerate(card.messages()):
            await destination.send(**message, nonce=hash((playlist.id, playlist.made_at.timestamp(), page)))

    try:
        if channel:
            await send(bot.get_partial_messageable(channel), _announcement(playlist, delivery))
        elif playlist.member and playlist.guild and (not delivery.url or delivery.matched.not_found):
            card = delivery_card(delivery, ["Your automatic playlist has new songs. **/playlist stop** ends it.\n"])
            await send(await bot.create_dm(discord.Object(playlist.member)), replace(card, shareable=False))
    except discord.HTTPException as refusal:
        if refusal.status == 429 or refusal.status >= 500:
            raise
        log.warning("A scheduled playlist could not be announced: %s", refusal)


async def tell_operator(bot: "Auxcord", sentence: str) -> None:
    application = await bot.application_info()
    owner = (application.team and application.team.owner_id) or application.owner.id
    try:
        await post(await bot.create_dm(discord.Object(owner)), Card("Spotify needs your attention", [sentence]))
    except (discord.Forbidden, discord.NotFound):
        log.warning("The application's owner takes no direct messages, so this log is their only warning")


def _announcement(playlist: Playlist, delivery: Delivery) -> Card:
    opening = f"New songs for {mention(playlist.member) if playlist.member else 'everyone here'}."
    lines = spotify_lines(delivery) if delivery.url else song_lines(delivery.songs, PREVIEW)
    return Card(inert(delivery.name), [opening, *lines], controls=[links.button("Links and files", playlist.id)])
