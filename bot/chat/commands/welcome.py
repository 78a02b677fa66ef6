"""/start and /help."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.cards import Card, show
from bot.chat.interactions import Interaction
from bot.chat.presence import spotify_track
from bot.errors import UserError
from bot.members import consent
from bot.members.consent import ConsentStatus
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

STORED = """\
**What is stored**
The songs that your Spotify status shows, when you played them, for how long, and whether you skipped; whatever you \
import or link; your likes, blocks and settings. Auxcord never reads messages. One model learns from everyone who \
opts in, but you are named or counted, and your songs offered, only on servers where you ran /start. **/privacy** \
pauses, hides, exports or erases all of it."""

NEXT_STEPS = """\
**To get good picks today**
**/import file** takes your Spotify history, which you can order at <https://www.spotify.com/account/privacy/>.
**/link lastfm** or **/link listenbrainz** covers phones and other players, where Discord sees nothing.
**/settings** takes your time zone. Then try **/recommend**."""

COMMANDS = """\
**Find music**
/recommend for right now · /discover songs you have never played · /group for everyone · /playlist keeps them on Spotify
**Know your taste**
/now · /recent · /top · /skips · /unique · /taste · /whoknows · /match
**Bring and steer**
/import · /link · /unlink · /like · /unlike · /block · /unblock · /settings · /privacy · /admin"""

NOT_SHOWING = """\
**If plays are not showing**
In Discord's settings, under Connections, connect Spotify and switch on *Display Spotify as your status*. Under \
Activity Privacy, share your activity. Discord must be open, and you must not be invisible or in a Spotify private \
session. Phones are often unseen: **/link** covers them."""


@app_commands.command(description="Let Auxcord record your listening and use it on this server")
async def start(interaction: Interaction) -> None:
    app, member = interaction.client.app, _member(interaction)
    assert interaction.guild_id
    before = await consent.status(app, interaction.user.id, interaction.guild_id)
    if not before.stored and not interaction.client.fresh_starts.allows(interaction):
        raise UserError("You have erased and started again several times. /start will work again within an hour.")
    await interaction.client.recorder.flush()  # what was seen before now is dropped, not recorded late
    await consent.start(app, interaction.user.id, interaction.guild_id)
    interaction.client.record_statuses([member])
    consented = await consent.status(app, interaction.user.id, interaction.guild_id)
    await show(interaction, Card("You're in", [_status(consented, member), "", NEXT_STEPS, "", STORED]))


@app_commands.command(name="help", description="What Auxcord does, what it stores, and why plays may not be showing")
async def help_(interaction: Interaction) -> None:
    consented = await consent.status(interaction.client.app, interaction.user.id, interaction.guild_id)
    sections = [_status(consented, _member(interaction)), COMMANDS, STORED, NOT_SHOWING]
    await show(interaction, Card("Auxcord", ["\n\n".join(sections)]))


def _member(interaction: Interaction) -> discord.Member | None:
    """The cached member, who unlike the interaction's own has a status."""
    return interaction.guild.get_member(interaction.user.id) if interaction.guild else None


def _status(consented: ConsentStatus, member: discord.Member | None) -> str:
    if not consented.visible_here:
        return "You have not opted in on this server. **/start** does that."
    stored = f"{counted(consented.plays, 'play')} stored."
    if consented.paused:
        return f"Recording is paused, with {stored} **/privacy resume** starts it again."
    if member and spotify_track(member.activities):
        return f"Your Spotify status is showing, and being recorded. {stored}"
    return f"No Spotify status is showing right now. If you are listening, **/help** says what to check. {stored}"


def setup(bot: "Auxcord") -> None:
    bot.add_commands(start, help_)
