"""Options that several commands share."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any

from discord import app_commands

from bot.app import App
from bot.catalog import search
from bot.catalog.sql.songs import Song
from bot.chat.cards import Card, show
from bot.chat.controls import Action
from bot.chat.interactions import Interaction, context_of
from bot.chat.text import CHOICE_LIMIT, shorten, song_label
from bot.errors import UserError
from bot.members.context import RequestContext

MOST_CHOICES = 25
DEFAULT_COUNT = 10

Count = app_commands.Range[int, 1, 25]
Text = app_commands.Range[str, 1, 300]
COUNT_HELP = f"How many songs (default {DEFAULT_COUNT})"

Choices = list[app_commands.Choice[str]]


def completing(
    offer: Callable[[App, RequestContext, str], Awaitable[Iterable[tuple[str, str]]]],
) -> Callable[[Interaction, str], Any]:
    """An autocomplete from a function that gives (label, value) pairs. It offers nothing before /start."""

    async def complete(interaction: Interaction, text: str) -> Choices:
        try:
            offered = await offer(interaction.client.app, await context_of(interaction), text)
        except UserError:
            return []
        fitting = [(label, value) for label, value in offered if len(value) <= CHOICE_LIMIT]
        return [app_commands.Choice(name=shorten(label), value=value) for label, value in fitting[:MOST_CHOICES]]

    return complete


def song_offers(songs: Iterable[Song], holding: str = "") -> list[tuple[str, str]]:
    labelled = [(song_label(song), search.reference(song)) for song in songs]
    return [(label, value) for label, value in labelled if holding.casefold() in label.casefold()]


@completing
async def complete_song(app: App, ctx: RequestContext, text: str) -> list[tuple[str, str]]:
    return song_offers(await search.search(app, ctx, text, 15))


@completing
async def complete_artist(app: App, ctx: RequestContext, text: str) -> list[tuple[str, str]]:
    return [(artist, artist) for artist in await search.artists(app, ctx, text, 10)]


@asynccontextmanager
async def asking_which_song(interaction: Interaction, then: Action[...], *arguments: object) -> AsyncIterator[None]:
    """If a typed song could be several, show a menu that calls `then` with the choice as its last argument."""
    try:
        yield
    except search.Ambiguous as ambiguous:
        choices = {search.reference(song): song_label(song) for song in ambiguous.candidates}
        await show(interaction, Card("Which song do you mean?", controls=[then.menu("Choose", choices, *arguments)]))
