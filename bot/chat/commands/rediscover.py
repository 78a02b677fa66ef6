"""/rediscover."""

from typing import TYPE_CHECKING

from discord import app_commands

from bot.chat.cards import Card, show
from bot.chat.controls import action
from bot.chat.feedback import feedback_menus
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import entry
from bot.chat.options import COUNT_HELP, DEFAULT_COUNT, Count
from bot.chat.saving import list_controls
from bot.covers import addresses
from bot.errors import UserError
from bot.recommend import rediscovering
from bot.recommend.words import once_loved

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

FOOTER = "Unplayed for six months or more. Songs that you ended up skipping are left out."


@app_commands.command(description="Songs that you once loved and have not played for a long time")
@app_commands.describe(count=COUNT_HELP)
async def rediscover(interaction: Interaction, count: Count = DEFAULT_COUNT) -> None:
    await from_place.run(interaction, count, 0)


@action("rediscover")
async def from_place(interaction: Interaction, count: int, skip: int) -> None:
    ctx = await context_of(interaction)
    found = await rediscovering.rediscover(interaction.client.app, ctx, count + 1, skip=skip)
    if not found:
        raise UserError("That was all of them.") if skip else rediscovering.nothing_forgotten()
    songs = [each.song for each in found[:count]]
    lines = [entry(n, each.song, once_loved(each, ctx.zone)) for n, each in enumerate(found[:count], skip + 1)]
    more = [from_place.button("More", count, skip + count)] if found[count:] else []
    controls = [*feedback_menus(songs), *more, *await list_controls(interaction, ctx, "Rediscoveries", songs)]
    card = Card("You used to love these", lines, FOOTER, controls, shareable=True, cover=addresses.beside(songs))
    await show(interaction, card)


def setup(bot: "Auxcord") -> None:
    bot.add_commands(rediscover)
