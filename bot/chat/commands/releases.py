"""/releases."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from discord import app_commands

from bot.chat.cards import show
from bot.chat.interactions import Interaction, context_of
from bot.chat.weekly_cards import releases_card
from bot.recommend import releases
from bot.recommend.releases import DEFAULT_DAYS, MOST_DAYS

if TYPE_CHECKING:
    from bot.chat.client import Auxcord


@app_commands.command(name="releases", description="New albums and singles by your artists, or by this server's")
@app_commands.describe(who="Whose artists (default: yours)", days=f"How far back to look (default {DEFAULT_DAYS})")
async def releases_(
    interaction: Interaction,
    who: Literal["me", "server"] = "me",
    days: app_commands.Range[int, 1, MOST_DAYS] = DEFAULT_DAYS,
) -> None:
    everyone = who == "server"
    found = await releases.recent(interaction.client.app, await context_of(interaction), days, everyone=everyone)
    card = releases_card(
        "New from this server's artists" if everyone else "New from your artists", found, naming=everyone
    )
    await show(interaction, replace(card, shareable=bool(found.releases)))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(releases_)
