"""Save to Spotify, under every list of songs, and what a member gets when Spotify is out of reach."""

from collections.abc import Sequence
from functools import partial

import discord
from discord.utils import format_dt

from bot.chat.cards import Attachment, Card, once_shown, show
from bot.chat.controls import Control, action
from bot.chat.guard import Interaction, asker_of
from bot.chat.lists import song_lines
from bot.chat.text import inert
from bot.features import lists
from bot.features.askers import Asker
from bot.features.playlists import making
from bot.features.playlists.delivery import Delivery
from bot.features.song_files import as_csv, as_m3u, file_stem
from bot.store.songs import Song
from bot.wording import counted
from bot.wording.playlists import changes

SAVE = "Save to Spotify"
PREVIEW = 10
MOST_IN_CHAT = 100
LINKS_A_BLOCK = 50
CHANGES_LIMIT = 2000
HOW_TO_PASTE = "Copy these links, open a playlist in Spotify's desktop app or web player, and paste:"


def list_controls(
    interaction: Interaction,
    asker: Asker,
    name: str,
    songs: Sequence[Song],
    *,
    keep_order: bool = False,
    label: str = SAVE,
) -> list[Control]:
    """What can be done with any list of songs. `name` must identify nobody."""
    if not songs:
        return []
    shown = lists.new_id()
    once_shown(interaction, partial(lists.remember, interaction.client.app, asker, shown, name, songs))
    return [save.button(label, shown, "in order" * keep_order, style=discord.ButtonStyle.green)]


@action("save")
async def save(interaction: Interaction, shown: str, keep_order: str) -> None:
    app, asker = interaction.client.app, await asker_of(interaction)
    name, songs = await lists.recall(app, asker, int(shown))
    await show(interaction, delivery_card(await making.save(app, asker, name, songs, keep_order=bool(keep_order))))


def delivery_card(delivery: Delivery, opening: Sequence[str] = ()) -> Card:
    if delivery.url:
        return Card(inert(delivery.name), [*opening, *spotify_lines(delivery)], shareable=True)
    why = inert(delivery.obstacle, CHANGES_LIMIT)
    if delivery.retry_at:
        why += f" Auxcord tries again {format_dt(delivery.retry_at, 'R')}, and **/playlist list** will have the link."
    return links_card(delivery.name, delivery.songs, [*opening, f"{why} Here are the songs as links and files.\n"])


def spotify_lines(delivery: Delivery) -> list[str]:
    link = f"[Open in Spotify]({delivery.url}) · {counted(len(delivery.songs), 'song')}\n"
    notes = [f"\n{inert(change, CHANGES_LIMIT)}" for change in changes(delivery)]
    return [link, *song_lines(delivery.songs, PREVIEW), *notes]


def links_card(name: str, songs: Sequence[Song], opening: Sequence[str] = ()) -> Card:
    links = [song.url for song in songs if song.spotify_id]
    lines, files = [*opening, *song_lines(songs, MOST_IN_CHAT)], song_files(name, songs)
    if len(links) > MOST_IN_CHAT:
        files.append(Attachment(f"{file_stem(name)}.txt", "\n".join(links).encode()))
        lines.append("\nCopy the text file's links, open a playlist in Spotify's desktop app, and paste.")
    elif links:
        blocks = ["\n".join(links[start : start + LINKS_A_BLOCK]) for start in range(0, len(links), LINKS_A_BLOCK)]
        lines += [f"\n{HOW_TO_PASTE}\n```\n{blocks[0]}\n```", *(f"```\n{block}\n```" for block in blocks[1:])]
    unlinked = len(songs) - len(links)
    footer = f"No track link is known for {counted(unlinked, 'song')}: ▶ searches Spotify for those."
    return Card(inert(name), lines, footer if unlinked else "", files=files)


def song_files(name: str, songs: Sequence[Song]) -> list[Attachment]:
    stem = file_stem(name)
    return [Attachment(f"{stem}.csv", as_csv(songs)), Attachment(f"{stem}.m3u", as_m3u(name, songs))]
