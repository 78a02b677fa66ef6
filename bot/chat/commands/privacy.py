"""/privacy, which works in direct messages too: leaving a server must not put one's data out of reach."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.cards import Attachment, Card, show
from bot.chat.controls import action
from bot.chat.interactions import Interaction
from bot.errors import UserError
from bot.members import consent, exporting
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

privacy = app_commands.Group(
    name="privacy",
    description="Pause, hide, export or erase your listening",
    allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
)


@privacy.command(description="Stop recording, on every server")
async def pause(interaction: Interaction) -> None:
    await interaction.client.recorder.flush()
    await consent.set_paused(interaction.client.app, interaction.user.id, True)
    await show(interaction, Card("Recording is paused", ["Your history stays. **/privacy resume** starts it again."]))


@privacy.command(description="Start recording again")
async def resume(interaction: Interaction) -> None:
    bot = interaction.client
    await bot.recorder.flush()  # what was seen during the pause is dropped, not recorded late
    await consent.set_paused(bot.app, interaction.user.id, False)
    if (await consent.status(bot.app, interaction.user.id, interaction.guild_id)).visible_anywhere:
        card = Card("Recording again", ["It starts with your next song. Nothing from the pause was kept."])
    else:
        card = Card("No longer paused", ["Nothing is recorded until you run **/start** on a server."])
    await show(interaction, card)


@privacy.command(description="Withdraw from this server, keeping your history")
async def hide(interaction: Interaction) -> None:
    if interaction.guild_id is None:
        raise UserError("Run this on the server that you want to withdraw from.")
    await interaction.client.recorder.flush()
    await consent.hide(interaction.client.app, interaction.guild_id, [interaction.user.id])
    lines = [
        "You are no longer shown, named or counted here. Recording goes on only if you ran /start on another "
        "server too. **/start** brings you back, and **/privacy erase** deletes everything."
    ]
    await show(interaction, Card("Hidden on this server", lines))


@privacy.command(description="Get a file of everything that is stored about you")
async def export(interaction: Interaction) -> None:
    await interaction.client.recorder.catch_up()
    data = await exporting.zipped(interaction.client.app, interaction.user.id)
    if len(data) > interaction.filesize_limit:
        command = f"auxcord export --member {interaction.user.id}"
        raise UserError(f"Your data is too large for Discord. Whoever runs the bot can get it for you with: {command}")
    file = Attachment(f"{exporting.NAME}.zip", data)
    await show(interaction, Card("Your data", ["Any Auxcord can **/import** this file."], files=[file]))


@privacy.command(description="Delete everything that is stored about you, for good")
async def erase(interaction: Interaction) -> None:
    status = await consent.status(interaction.client.app, interaction.user.id, interaction.guild_id)
    if not status.stored:
        raise UserError(consent.NOTHING_STORED)
    lines = [
        f"This deletes your {counted(status.plays, 'play')}, playlists, links and settings, on every server. "
        "It cannot be undone. **/privacy export** gives you a copy first."
    ]
    controls = [confirmed.button("Erase everything", style=discord.ButtonStyle.red), cancelled.button("Keep my data")]
    await show(interaction, Card("Erase everything?", lines, controls=controls))


@action("erase", in_place=True)
async def confirmed(interaction: Interaction) -> None:
    app = interaction.client.app
    await consent.erase(app, interaction.user.id)
    lines = [
        "Your data is deleted, and nothing is recorded unless you **/start**. Automatic backups expire within "
        f"{counted(app.settings.backup_days, 'day')}, and no backup can bring you back."
    ]
    await show(interaction, Card("Erased", lines))


@action("keep", in_place=True)
async def cancelled(interaction: Interaction) -> None:
    await show(interaction, Card("Nothing was erased"))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(privacy)
