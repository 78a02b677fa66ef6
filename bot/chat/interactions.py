"""What every command and control passes through: a rate limit, an acknowledgement, and one error path."""

import logging
from typing import TYPE_CHECKING, TypeAlias

import discord
from discord import app_commands

from bot.chat.text import escape
from bot.db.faults import explain
from bot.errors import BRING_HISTORY, UserError
from bot.members import context
from bot.members.context import RequestContext
from bot.ops import metrics

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

    Interaction: TypeAlias = discord.Interaction[Auxcord]
else:
    Interaction = discord.Interaction

log = logging.getLogger(__name__)

ERROR_LIMIT = 900
MESSAGE_LIMIT = 2_000  # escaping can triple an error
SURPRISE = "Something went wrong on the bot's side. Try again, and tell whoever runs it if this keeps happening."


class Cooldowns:
    """At most `rate` uses for each member in a window of `seconds`."""

    def __init__(self, rate: int, seconds: int = 60) -> None:
        self._rate, self._seconds = rate, seconds
        self._window = 0
        self._uses: dict[int, int] = {}

    def allows(self, interaction: Interaction) -> bool:
        window = int(interaction.client.app.clock().timestamp()) // self._seconds
        if window != self._window:
            self._window, self._uses = window, {}
        uses = self._uses[interaction.user.id] = self._uses.get(interaction.user.id, 0) + 1
        return uses <= self._rate


async def context_of(interaction: Interaction) -> RequestContext:
    """The member behind an interaction, who must have run /start there. Their latest plays are stored first."""
    if interaction.type is not discord.InteractionType.autocomplete:
        await interaction.client.recorder.catch_up()
    ctx = await context.on_discord(interaction.client.app, interaction.user.id, interaction.guild_id)
    interaction.extras["audience"] = hash(ctx.audience)  # for Share, which must notice if someone has since hidden
    return ctx


async def acknowledge(interaction: Interaction, *, in_place: bool = False) -> bool:
    """Acknowledge at once: with a private reply to come, or `in_place`, with an edit of the pressed message."""
    if not interaction.client.cooldowns.allows(interaction):
        await report_error(interaction, UserError("That is a lot of requests. Try again in a minute."))
        return False
    with metrics.ACKNOWLEDGEMENTS.time():
        await interaction.response.defer(ephemeral=True, thinking=not in_place)
    return True


async def report_error(interaction: Interaction, error: BaseException) -> None:
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, UserError):
        message = error.worded("/{}")
    elif isinstance(error, app_commands.CheckFailure | app_commands.TransformerError):
        message = str(error)
    else:
        metrics.SURPRISES.inc()
        cause = explain(error)
        log.error("An interaction failed. %s", cause or "", exc_info=None if cause else error)
        message = cause or SURPRISE
    send = interaction.followup.send if interaction.response.is_done() else interaction.response.send_message
    too_little = isinstance(error, UserError) and error.step == BRING_HISTORY
    view = await interaction.client.first_steps(interaction) if too_little else discord.utils.MISSING
    try:
        await send(escape(message, ERROR_LIMIT)[:MESSAGE_LIMIT], ephemeral=True, view=view)
    except discord.HTTPException as refusal:
        log.warning("An error could not be shown to the member: %s", refusal)


class Tree(app_commands.CommandTree["Auxcord"]):
    async def interaction_check(self, interaction: Interaction) -> bool:
        if interaction.type is discord.InteractionType.autocomplete:
            return interaction.client.keystrokes.allows(interaction)
        return await acknowledge(interaction)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await report_error(interaction, error)
