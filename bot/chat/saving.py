"""Save as playlist, under every list of songs, and what a member gets when Spotify is out of reach."""

from collections.abc import Sequence

import discord
from discord.utils import format_dt

from bot.catalog.sql.songs import Song
from bot.chat.cards import Attachment, Card, show
from bot.chat.controls import Control, action
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import song_lines
from bot.chat.text import escape
from bot.integrations.song_links import MusicService
from bot.members.context import RequestContext
from bot.playlists import making
from bot.playlists import shown as shown_lists
from bot.playlists.delivery import Delivery
from bot.playlists.song_files import as_csv, as_m3u, file_stem
from bot.playlists.words import about, changes
from bot.words import counted

SAVE = "Save as playlist"
PREVIEW = 10
MOST_IN_CHAT = 100
LINKS_A_BLOCK = 50
CHANGES_LIMIT = 2000
HOW_TO_PASTE = "Copy these links, open a playlist in Spotify's desktop app or web player, and paste:"


async def list_controls(
    interaction: Interaction,
    ctx: RequestContext,
    name: str,
    songs: Sequence[Song],
    *,
    keep_order: bool = False,
    as_is: bool = False,
    label: str = SAVE,
) -> list[Control]:
    """The Save button for a list of songs. `name` must identify nobody."""
    if not songs:
        return []
    shown = await shown_lists.remember(interaction.client.app, ctx, name, songs)
    return [save.button(label, shown, keep_order, as_is, style=discord.ButtonStyle.green)]


@action("save")
async def save(interaction: Interaction, shown: int, keep_order: bool, as_is: bool = False) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    name, songs = await shown_lists.recall(app, ctx, shown)
    await show(interaction, delivery_card(await making.save(app, ctx, name, songs, keep_order=keep_order, as_is=as_is)))


def delivery_card(delivery: Delivery, opening: Sequence[str] = ()) -> Card:
    opening = [*opening, *(f"{escape(line, CHANGES_LIMIT)}\n" for line in about(delivery))]
    if delivery.url:
        return Card(escape(delivery.name), [*opening, *spotify_lines(delivery)], shareable=True)
    why = escape(delivery.obstacle, CHANGES_LIMIT)
    if delivery.retry_at:
        why += f" Auxcord tries again {format_dt(delivery.retry_at, 'R')}, and **/playlist list** will have the link."
    return links_card(delivery.name, delivery.songs, [*opening, f"{why} Here are the songs as links and files.\n"])


def spotify_lines(delivery: Delivery) -> list[str]:
    link = f"[Open in Spotify]({delivery.url}) · {counted(len(delivery.songs), 'song')}\n"
    notes = [f"\n{escape(change, CHANGES_LIMIT)}" for change in changes(delivery)]
    return [link, *song_lines(delivery.songs, PREVIEW), *notes]


def links_card(name: str, songs: Sequence[Song], opening: Sequence[str] = ()) -> Card:
    lines, files = [*opening, *song_lines(songs, MOST_IN_CHAT)], song_files(name, songs)
    if songs and (service := songs[0].service) is not MusicService.SPOTIFY:  # only Spotify takes pasted links
        footer = f"▶ searches {service.label}. A playlist transfer app can make a playlist there from the CSV file."
        return Card(escape(name), lines, footer, files=files)
    links = [song.url for song in songs if song.spotify_id]
    if len(links) > MOST_IN_CHAT:
        files.append(Attachment(f"{file_stem(name)}.txt", "\n".join(links).encode()))
        lines.append("\nCopy the text file's links, open a playlist in Spotify's desktop app, and paste.")
    elif links:
        blocks = ["\n".join(links[start : start + LINKS_A_BLOCK]) for start in range(0, len(links), LINKS_A_BLOCK)]
        lines += [f"\n{HOW_TO_PASTE}\n```\n{blocks[0]}\n```", *(f"```\n{block}\n```" for block in blocks[1:])]
    unlinked = len(songs) - len(links)
    footer = f"No track link is known for {counted(unlinked, 'song')}: ▶ searches Spotify for those."
    return Card(escape(name), lines, footer if unlinked else "", files=files)


def song_files(name: str, songs: Sequence[Song]) -> list[Attachment]:
    stem = file_stem(name)
    return [Attachment(f"{stem}.csv", as_csv(songs)), Attachment(f"{stem}.m3u", as_m3u(name, songs))]
