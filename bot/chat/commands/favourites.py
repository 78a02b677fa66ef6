"""/favourites, and the form that asks a newcomer for three artists."""

from dataclasses import replace
from typing import TYPE_CHECKING

from discord import ButtonStyle, app_commands

from bot.chat.cards import Card, show
from bot.chat.commands.recommend import picks_card
from bot.chat.controls import Control, Field, Form, action
from bot.chat.interactions import Interaction, context_of
from bot.chat.requests import Names, complete_artists, typed_request
from bot.chat.text import escape
from bot.recommend import favourites
from bot.words import listed, quoted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

THREE_ARTISTS = Form(
    "Three artists you love",
    [Field("An artist you love", required=True), Field("Another"), Field("And one more")],
)
COUNTING = "Your favourites go on counting as your taste, in /group too, until you change them with /favourites."


@app_commands.command(name="favourites", description="Name the artists you love, and get ten picks at once")
@app_commands.describe(artist="Up to five, with ; between them. They replace your earlier favourites")
@app_commands.autocomplete(artist=complete_artists)
async def favourites_(interaction: Interaction, artist: Names | None = None) -> None:
    if artist:
        await choose.run(interaction, *typed_request(None, None, artist).artists)
    elif named := await favourites.of(interaction.client.app, await context_of(interaction)):
        controls = [choose.button("Change them"), clear.button("Clear")]
        await show(interaction, Card("Your favourite artists", [_names(named)], "They count as your taste.", controls))
    else:
        lines = ["Name a few artists for ten picks at once. They go on counting as your taste."]
        await show(interaction, Card("No favourite artists yet", lines, controls=[name_artists_button()]))


@action("favourites", form=THREE_ARTISTS)
async def choose(interaction: Interaction, *typed: str) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    chosen = await favourites.choose(app, ctx, typed)
    found = await favourites.picks(app, ctx, chosen)
    if found.suggestions:
        card = await picks_card(interaction, ctx, found, favourites.FIRST_PICKS, favourites.ADVENTURE)
        card = replace(card, title="From the artists you love", footer=COUNTING)
    else:
        lines = [_names(chosen.artists), "Nothing like them was found just now. Try **/recommend** in a while."]
        card = Card("Your favourite artists", lines, COUNTING)
    if chosen.unknown:
        missed = f"Nothing was found for {listed([quoted(escape(name)) for name in chosen.unknown])}.\n"
        card = replace(card, lines=[missed, *card.lines], controls=[*card.controls, choose.button("Name them again")])
    await show(interaction, card)


@action("clear favourites", in_place=True)
async def clear(interaction: Interaction) -> None:
    await favourites.clear(interaction.client.app, await context_of(interaction))
    await show(interaction, Card("Your favourite artists are cleared", controls=[name_artists_button()]))


def name_artists_button() -> Control:
    return choose.button("Name 3 artists you love", style=ButtonStyle.blurple)


def _names(artists: list[str]) -> str:
    return listed([f"**{escape(artist)}**" for artist in artists])


def setup(bot: "Auxcord") -> None:
    bot.add_commands(favourites_)
