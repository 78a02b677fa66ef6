"""/privacy players, and asking members who opted in for Spotify alone before other players are recorded."""

from typing import TYPE_CHECKING

from discord import app_commands

from bot.chat.cards import Card, show
from bot.chat.commands.privacy import privacy
from bot.chat.controls import Control, action
from bot.chat.interactions import Interaction
from bot.chat.presence import statuses
from bot.history.presence.players import PLAYERS
from bot.history.presence.tracker import SPOTIFY
from bot.members import consent
from bot.words import listed

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

KNOWN = f"-# Auxcord knows {listed([player.name for player in PLAYERS])}. Podcasts and videos are left out."
QUESTION = (
    "Your status shows a music player other than Spotify. You opted in for Spotify alone, so Auxcord has not recorded "
    "it, and will only if you say so here or with **/privacy players**. You will not be asked again."
)


@privacy.command(description="Whether the statuses of players other than Spotify are recorded")
@app_commands.describe(record="Record Apple Music, YouTube Music, Tidal, Plex and others too")
async def players(interaction: Interaction, record: bool) -> None:
    await _choose(interaction, record)


@action("other-players")
async def allow(interaction: Interaction) -> None:
    await _choose(interaction, True)


def allow_button() -> Control:
    return allow.button("Record other players too")


async def _choose(interaction: Interaction, record: bool) -> None:
    bot = interaction.client
    await bot.recorder.flush()  # what was seen before now falls under the earlier choice
    await consent.set_other_players(bot.app, interaction.user.id, record)
    bot.record_statuses(guild.get_member(interaction.user.id) for guild in bot.guilds)
    if record:
        card = Card("Other players are recorded", ["**/privacy players** can stop that again.", KNOWN])
    else:
        card = Card("Only your Spotify status is recorded", ["Your history and your links stay."])
    await show(interaction, card)


async def ask_once(interaction: Interaction) -> None:
    """After a command, ask a member whose status shows another player. Discord forbids unasked direct messages."""
    member = interaction.guild and interaction.guild.get_member(interaction.user.id)
    if member and any(status.player != SPOTIFY for status in statuses(member.activities)):
        app = interaction.client.app
        if await consent.is_unasked(app, member.id, member.guild.id):
            for message in Card("Record your other players?", [QUESTION, KNOWN], controls=[allow_button()]).messages():
                await interaction.followup.send(ephemeral=True, **message)
            await consent.set_other_players(app, member.id, False)


def setup(_bot: "Auxcord") -> None:
    """The command belongs to /privacy, which its own module adds."""
