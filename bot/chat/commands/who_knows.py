"""/whoknows and /match."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.cards import Card, show, show_as_chosen
from bot.chat.controls import action
from bot.chat.interactions import Interaction, context_of
from bot.chat.options import DEFAULT_COUNT, Count, Text, asking_which_song, complete_artist, complete_song
from bot.chat.rankings import fan_lines, item_line
from bot.chat.saving import list_controls
from bot.chat.text import escape, mention, song_line
from bot.errors import UserError
from bot.groups import similarity
from bot.groups.similarity import TasteMatch
from bot.groups.words import closeness
from bot.servers import public
from bot.servers.words import HOW_TO_BE_NAMED
from bot.stats import pictures, who_knows
from bot.stats.words import nobody_knows
from bot.words import counted, listed

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

DEFAULT_MATCHES = 5


@app_commands.command(description="Who here plays an artist, a song, an album or a genre most")
@app_commands.describe(artist="Default: the one that you are playing", song="A song, in place of an artist")
@app_commands.describe(album="An album, in place of an artist", genre="A genre, such as rock or hip hop")
@app_commands.describe(count=f"How many members (default {DEFAULT_COUNT})")
@app_commands.autocomplete(artist=complete_artist, song=complete_song)
async def whoknows(
    interaction: Interaction,
    artist: Text | None = None,
    song: Text | None = None,
    album: Text | None = None,
    genre: Text | None = None,
    count: Count = DEFAULT_COUNT,
) -> None:
    await _answer(interaction, count, artist, song, album, genre)


@action("whoknows")
async def show_fans(interaction: Interaction, count: int, song: str | None) -> None:
    await _answer(interaction, count, None, song)


async def _answer(
    interaction: Interaction,
    count: int,
    artist: str | None,
    song: str | None,
    album: str | None = None,
    genre: str | None = None,
) -> None:
    ctx = await context_of(interaction)
    async with asking_which_song(interaction, show_fans, count):
        fans = await who_knows.fans(interaction.client.app, ctx, artist, song, album, genre)
        name = fans.of if isinstance(fans.of, str) else fans.of.title
        if not fans.plays:
            raise UserError(nobody_knows(name, genre=bool(genre)))
        lines = [] if isinstance(fans.of, str) else [f"{item_line(ctx, fans.of)}\n"]
        nameable = await public.nameable(interaction.client.app, ctx)
        lines += fan_lines(ctx, fans.plays, count, nameable, crowned=not (song or album or genre))
        totals = f"{counted(len(fans.plays), 'listener')} and {counted(sum(fans.plays.values()), 'play')} here."
        if not nameable.issuperset(fans.plays):
            totals += f" {HOW_TO_BE_NAMED}"
        title = f"Who knows {escape(name)}"
        cover = None if genre else await pictures.card_cover(interaction.client.app, ctx, [fans.of])
        await show_as_chosen(interaction, ctx, Card(title, lines, f"{totals} Skips do not count.", cover=cover))


@app_commands.command(description="Whose taste is nearest to yours, and what to borrow from them")
@app_commands.describe(who="Compare with this member alone", count=f"How many members (default {DEFAULT_MATCHES})")
async def match(
    interaction: Interaction,
    who: discord.User | None = None,
    count: app_commands.Range[int, 1, 10] = DEFAULT_MATCHES,
) -> None:
    ctx = await context_of(interaction)
    found = await similarity.matches(interaction.client.app, ctx, count, who.id if who else None)
    songs = [song for each in found for song in each.to_borrow]
    controls = await list_controls(interaction, ctx, "Borrowed songs", songs)
    footer = "Likeness compares how your listening is shared among artists."
    if not any(each.shared_artists for each in found):
        footer += " A few plays seldom overlap: /import brings whole histories."
    title = "How your tastes compare" if who else "Nearest to your taste"
    lines = [line for each in found for line in _match_lines(each)]
    await show(interaction, Card(title, lines, footer, controls, shareable=True))


def _match_lines(found: TasteMatch) -> list[str]:
    shared = listed([escape(artist) for artist in found.shared_artists])
    borrowed = [f"- {song_line(song)}" for song in found.to_borrow]
    common = f"You both play {shared}." if shared else "No artist in common."
    offer = "Try their:" if borrowed else "They have nothing more to lend you."
    return [f"{mention(found.member)} · **{closeness(found.likeness)}**\n-# {common} {offer}", *borrowed, ""]


def setup(bot: "Auxcord") -> None:
    bot.add_commands(whoknows, match)
