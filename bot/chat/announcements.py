"""What playlists send unasked: new editions, and word to the operator about Spotify."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

import discord

from bot.chat.cards import Card, post, show
from bot.chat.controls import action
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import song_lines
from bot.chat.saving import PREVIEW, delivery_card, links_card, spotify_lines
from bot.chat.text import escape, mention
from bot.playlists import making
from bot.playlists.delivery import Delivery
from bot.playlists.sql.house_playlists import HousePlaylist

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

log = logging.getLogger(__name__)


@action("playlist files")
async def links(interaction: Interaction, playlist: str) -> None:
    name, songs = await making.contents(interaction.client.app, await context_of(interaction), int(playlist))
    await show(interaction, links_card(name, songs))


async def announce(bot: "Auxcord", playlist: HousePlaylist, delivery: Delivery, channel: int | None) -> None:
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


def _announcement(playlist: HousePlaylist, delivery: Delivery) -> Card:
    opening = f"New songs for {mention(playlist.member) if playlist.member else 'everyone here'}."
    lines = spotify_lines(delivery) if delivery.url else song_lines(delivery.songs, PREVIEW)
    return Card(escape(delivery.name), [opening, *lines], controls=[links.button("Links and files", playlist.id)])
