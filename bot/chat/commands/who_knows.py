"""/whoknows and /match."""

from itertools import islice
from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.catalog.sql.songs import Song
from bot.chat.cards import Card, show
from bot.chat.controls import action
from bot.chat.interactions import Interaction, context_of
from bot.chat.options import DEFAULT_COUNT, Count, Text, asking_which_song, complete_artist, complete_song
from bot.chat.saving import list_controls
from bot.chat.text import escape, mention, song_line
from bot.errors import UserError
from bot.groups import similarity
from bot.groups.similarity import TasteMatch
from bot.groups.words import closeness
from bot.members.context import RequestContext
from bot.stats import who_knows
from bot.stats.who_knows import Fans
from bot.words import counted, listed

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

DEFAULT_MATCHES = 5


@app_commands.command(description="Who here plays an artist or a song most")
@app_commands.describe(artist="Default: the one that you are playing", song="A song, in place of an artist")
@app_commands.describe(count=f"How many members (default {DEFAULT_COUNT})")
@app_commands.autocomplete(artist=complete_artist, song=complete_song)
async def whoknows(
    interaction: Interaction, artist: Text | None = None, song: Text | None = None, count: Count = DEFAULT_COUNT
) -> None:
    await show_fans.run(interaction, count, song, artist)


@action("whoknows")
async def show_fans(interaction: Interaction, count: int, song: str | None, artist: str | None = None) -> None:
    ctx = await context_of(interaction)
    async with asking_which_song(interaction, show_fans, count):
        await show(interaction, _fans_card(ctx, await who_knows.fans(interaction.client.app, ctx, artist, song), count))


def _fans_card(ctx: RequestContext, fans: Fans, count: int) -> Card:
    name = fans.of.title if isinstance(fans.of, Song) else fans.of
    if not fans.plays:
        raise UserError(f"Nobody here has listened to {name} yet.")
    lines = [f"{song_line(fans.of)}\n"] if isinstance(fans.of, Song) else []
    for rank, (member, plays) in enumerate(islice(fans.plays.items(), count), start=1):
        lines.append(f"{rank}. {mention(member)} · {counted(plays, 'play')}")
    if ctx.id in fans.plays and (rank := list(fans.plays).index(ctx.id) + 1) > count:
        lines.append(f"\n{mention(ctx.id)} is number {rank:,}, with {counted(fans.plays[ctx.id], 'play')}.")
    totals = f"{counted(len(fans.plays), 'listener')} and {counted(sum(fans.plays.values()), 'play')} here."
    return Card(f"Who knows {escape(name)}", lines, f"{totals} Skips do not count.", shareable=True)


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
