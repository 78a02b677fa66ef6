"""/recent and /top."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from discord import app_commands

from bot.catalog.sql.songs import Song
from bot.chat.cards import Card, show, show_as_chosen
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import entry, outcome
from bot.chat.options import COUNT_HELP, DEFAULT_COUNT, Count, Text
from bot.chat.rankings import NO_PLAYS, WHO_HELP, complete_period, nothing_to_show, top_cover, top_lines
from bot.chat.saving import list_controls
from bot.covers import addresses
from bot.errors import BRING_HISTORY, UserError
from bot.stats import listening
from bot.stats.listening import Ranked
from bot.stats.words import PERIOD_HELP, period_name, top_title

if TYPE_CHECKING:
    from bot.chat.client import Auxcord


@app_commands.command(description="Your latest plays and skips")
@app_commands.describe(count=COUNT_HELP)
async def recent(interaction: Interaction, count: Count = DEFAULT_COUNT) -> None:
    ctx = await context_of(interaction)
    plays = await listening.recent(interaction.client.app, ctx, count)
    if not plays:
        raise UserError(NO_PLAYS, BRING_HISTORY)
    lines = [entry(number, song, outcome(play)) for number, (song, play) in enumerate(plays, 1)]
    controls = await list_controls(interaction, ctx, "Recent plays", list(dict.fromkeys(song for song, _ in plays)))
    cover = addresses.beside(song for song, _ in plays)
    await show(interaction, Card("Your recent plays", lines, controls=controls, shareable=True, cover=cover))


@app_commands.command(description="The most played songs, artists or albums")
@app_commands.describe(of="Songs (the default), artists or albums", period=PERIOD_HELP, who=WHO_HELP, count=COUNT_HELP)
@app_commands.autocomplete(period=complete_period)
async def top(
    interaction: Interaction,
    of: Literal["songs", "artists", "albums"] = "songs",
    period: Text | None = None,
    who: Literal["me", "server"] = "me",
    count: Count = DEFAULT_COUNT,
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    everyone = who == "server"
    found = await listening.top(
        app, ctx, Ranked(of), listening.period_typed(app, ctx, period), count, everyone=everyone
    )
    if not found.entries:
        raise nothing_to_show(Ranked(of), found.period)
    songs = [item for item, _ in found.entries if isinstance(item, Song)]
    controls = await list_controls(interaction, ctx, f"Top songs of {period_name(found.period)}", songs)
    title, lines = top_title(of, found.period, everyone=everyone), top_lines(ctx, found, everyone=everyone)
    footer = "Ranked by listeners. " * everyone + "Skips do not count."
    card = Card(title, lines, footer, controls, cover=await top_cover(app, ctx, found))
    await (show_as_chosen(interaction, ctx, card) if everyone else show(interaction, replace(card, shareable=True)))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(recent, top)
