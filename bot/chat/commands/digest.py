"""/digest."""

from dataclasses import replace
from typing import TYPE_CHECKING

from discord import app_commands

from bot.chat.cards import show
from bot.chat.interactions import Interaction, context_of
from bot.chat.saving import list_controls
from bot.chat.weekly_cards import digest_card
from bot.servers import digest
from bot.servers.words import silent_week

if TYPE_CHECKING:
    from bot.chat.client import Auxcord


@app_commands.command(
    name="digest", description="This server's past week: what spread, what rose, new crowns and a mix"
)
async def digest_(interaction: Interaction) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    if (week := await digest.week_before(app, ctx, app.clock())) is None:
        raise silent_week()
    controls = await list_controls(interaction, ctx, "Group mix", week.mix.songs, keep_order=True)
    await show(interaction, replace(digest_card(week, controls), shareable=True))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(digest_)
