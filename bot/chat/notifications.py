"""Messages that background jobs send. Each raises if Discord fails, so that its job is tried again."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import discord

from bot.chat.cards import Card, post, show
from bot.chat.controls import action
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import song_lines
from bot.chat.saving import PREVIEW, delivery_card, links_card, spotify_lines
from bot.chat.text import escape, mention
from bot.chat.tired_songs import notice_card
from bot.history.accounts.linking import service_name
from bot.history.sql.links import Link
from bot.playlists import making
from bot.playlists.delivery import Delivery
from bot.playlists.sql.house_playlists import HousePlaylist
from bot.skips.notices import Notice

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

log = logging.getLogger(__name__)

FAULT_LIMIT = 400


@action("playlist files")
async def links(interaction: Interaction, playlist: int) -> None:
    name, songs = await making.contents(interaction.client.app, await context_of(interaction), playlist)
    await show(interaction, links_card(name, songs))


async def new_edition(bot: "Auxcord", playlist: HousePlaylist, delivery: Delivery, channel: int | None) -> None:
    """Post in `channel`. With none, send the owner a direct message, but only if some songs are not on Spotify."""
    edition = (playlist.id, playlist.made_at.timestamp())
    if channel:
        await announce(bot, channel, _announcement(playlist, delivery), edition)
    elif playlist.member and playlist.guild and (not delivery.url or delivery.matched.not_found):
        card = delivery_card(delivery, ["Your automatic playlist has new songs. **/playlist stop** ends it.\n"])
        with _unless_refused():
            await _send_once(
                await bot.create_dm(discord.Object(playlist.member)), replace(card, shareable=False), edition
            )


async def announce(bot: "Auxcord", channel: int, card: Card, edition: tuple[float, ...]) -> None:
    """Post in a channel, unless it is gone or closed to the bot. `edition` tells a retry from a new post."""
    with _unless_refused():
        await _send_once(bot.get_partial_messageable(channel), card, edition)


async def _send_once(destination: discord.abc.Messageable, card: Card, edition: tuple[float, ...]) -> None:
    """Discord drops a message whose nonce it has just seen, so a retry after a lost response posts nothing twice."""
    for page, message in enumerate(card.messages()):
        await destination.send(**message, nonce=hash((*edition, page)))


@contextmanager
def _unless_refused() -> Iterator[None]:
    """Log a refusal that a retry would not mend."""
    try:
        yield
    except discord.HTTPException as refusal:
        if refusal.status == 429 or refusal.status >= 500:
            raise
        log.warning("A scheduled post could not be announced: %s", refusal)


async def spotify_trouble(bot: "Auxcord", sentence: str) -> None:
    application = await bot.application_info()
    owner = (application.team and application.team.owner_id) or application.owner.id
    if not await _direct_message(bot, owner, Card("Spotify needs your attention", [sentence])):
        log.warning("The application's owner takes no direct messages, so this log is their only warning")


async def tired_songs(bot: "Auxcord", notice: Notice) -> bool:
    return await _direct_message(bot, notice.member, notice_card(notice))


async def broken_link(bot: "Auxcord", broken: Link) -> None:
    lines = [escape(broken.fault or "", FAULT_LIMIT), "Auxcord tries again every hour. **/unlink** stops that."]
    await _direct_message(bot, broken.member, Card(f"Your {service_name(broken.source)} account cannot be read", lines))


async def _direct_message(bot: "Auxcord", user: int, card: Card) -> bool:
    """Returns False if the user takes no direct messages."""
    try:
        await post(await bot.create_dm(discord.Object(user)), card)
    except (discord.Forbidden, discord.NotFound):
        return False
    return True


def _announcement(playlist: HousePlaylist, delivery: Delivery) -> Card:
    opening = f"New songs for {mention(playlist.member) if playlist.member else 'everyone here'}."
    lines = spotify_lines(delivery) if delivery.url else song_lines(delivery.songs, PREVIEW)
    return Card(escape(delivery.name), [opening, *lines], controls=[links.button("Links and files", playlist.id)])
