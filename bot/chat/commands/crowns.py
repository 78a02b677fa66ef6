"""/crowns."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.cards import Card, show
from bot.chat.interactions import Interaction, context_of
from bot.chat.options import DEFAULT_COUNT, Count
from bot.chat.text import escape, mention
from bot.members import context
from bot.servers import crowns
from bot.servers.words import CROWN_RULE, lead, to_take
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

MOST_WITHIN_REACH = 5


@app_commands.command(name="crowns", description="The artists whom you play more than anyone else here")
@app_commands.describe(member="Someone else's crowns", count=f"How many crowns (default {DEFAULT_COUNT})")
async def crowns_(interaction: Interaction, member: discord.User | None = None, count: Count = DEFAULT_COUNT) -> None:
    app = interaction.client.app
    ctx = await context.of_friend(app, await context_of(interaction), member.id if member else None)
    found = await crowns.of(app, ctx)
    lines = [f"{mention(ctx.id)} holds {counted(len(found.held), 'crown') if found.held else 'no crown yet'}.\n"]
    for number, each in enumerate(found.held[:count], 1):
        lines.append(f"{number}. **{escape(each.artist)}** · {counted(each.plays, 'play')}\n-# {lead(each, mention)}")
    if found.within_reach:
        lines.append("### Within reach")
        lines += [
            f"**{escape(each.artist)}** · {to_take(each, mention)}" for each in found.within_reach[:MOST_WITHIN_REACH]
        ]
    elif not found.held:
        lines.append("Plays from **/import file** and **/link** count too.")
    await show(interaction, Card("👑 Crowns", lines, CROWN_RULE, shareable=True, about=ctx.id))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(crowns_)
