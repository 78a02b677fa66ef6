"""/start, the Join button, and /help."""

from typing import TYPE_CHECKING

import discord
from discord import ButtonStyle, app_commands
from discord.activity import ActivityTypes

from bot.chat.cards import Card, show
from bot.chat.commands.favourites import name_artists_button
from bot.chat.commands.other_players import allow_button
from bot.chat.controls import Control, action
from bot.chat.interactions import Interaction, context_of
from bot.chat.overview import command_lines, method_line
from bot.chat.presence import player_of, statuses
from bot.chat.text import escape
from bot.errors import UserError
from bot.history.presence.tracker import SPOTIFY
from bot.integrations.settings import ServiceSettings
from bot.members import consent
from bot.members.consent import ConsentStatus
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

STORED = """\
**What is stored**
The songs that your music player's status shows, when you played them, for how long, and whether you skipped; what you \
import or link; your likes, blocks and settings. Auxcord never reads messages. One model learns from everyone who \
opts in, but you are named or counted, and your songs offered, only on servers where you opted in. **/privacy** \
pauses, hides, exports or erases all of it."""

INVITATION = """\
Picks that follow what you play and skip, charts and recaps, crowns, and mixes that are fair to everyone here.
Press **Join**, name three artists you love, and get ten picks at once. Until then, nothing of yours is recorded."""

FIRST_PICKS = "**Name three artists you love, and get ten picks now.** Your history can come later."

WHAT_NEXT = "Try **/recommend**, **/discover** or **/recap**, and **/group** with friends."

PUBLIC = """\
**/now**, **/chart**, **/recap**, **/whoknows** and the server's **/top** answer in the channel, friends can ask for \
yours, and the server's weekly posts may name you. **/settings public** turns that off."""

PRIVATE = """\
Your answers are private, and the server's weekly posts leave you out. With public ones, **/now**, **/chart**, \
**/recap** and the like answer in the channel, friends can ask for yours, and those posts may name you."""

BRING_HISTORY = """\
**From Spotify**
Order your *Extended streaming history* at <https://www.spotify.com/account/privacy/>. It can take some days to \
arrive. Then give the zip to **/import file**.
**From Last.fm or ListenBrainz**
{scrobbles}
**From anywhere else**
**/import file** also reads Apple Music, YouTube Music and Deezer exports, and playlists. **/link player** lets a \
phone or a music server send its plays here.

**/settings** takes your time zone, and the service that song links lead to."""

LINK_EITHER = "**/link lastfm** or **/link listenbrainz** brings your scrobbles, and keeps following them."

LINK_WITHOUT_LASTFM = """\
**/link listenbrainz** brings your scrobbles, and keeps following them. This Auxcord has no Last.fm key, so give \
**/import file** a CSV export of those."""

NOT_SHOWING = """\
**If plays are not showing**
In Discord's settings, under Connections, connect Spotify and switch on *Display Spotify as your status*. Under \
Activity Privacy, share your activity. Discord must be open, and you must not be invisible or in a Spotify private \
session. Apple Music, YouTube Music, Tidal, Plex and others need an app that shows them as a status. Phones \
are often unseen: **/link** covers them."""


def invitation() -> Card:
    """What a manager posts. Joining is consent, so it says beforehand what is stored and shown."""
    lines = [INVITATION, "", "**What others see**", PUBLIC, "", STORED]
    return Card("Auxcord", lines, controls=[join.button("Join", style=ButtonStyle.blurple)])


@app_commands.command(description="Let Auxcord record your listening and use it on this server")
async def start(interaction: Interaction) -> None:
    await join.run(interaction)


@action("join")
async def join(interaction: Interaction) -> None:
    app, member = interaction.client.app, _member(interaction)
    assert interaction.guild_id
    before = await consent.status(app, interaction.user.id, interaction.guild_id)
    if not before.stored and not interaction.client.fresh_starts.allows(interaction):
        raise UserError("You have erased and started again several times. /start will work again within an hour.")
    await interaction.client.recorder.flush()  # what was seen before now is dropped, not recorded late
    await consent.start(app, interaction.user.id, interaction.guild_id)
    interaction.client.record_statuses([member])
    consented = await consent.status(app, interaction.user.id, interaction.guild_id)
    seen = PUBLIC if consented.public_answers else PRIVATE
    opening = WHAT_NEXT if consented.has_taste else FIRST_PICKS
    lines = [opening, "", _status(consented, member), "", "**What others see**", seen, "", STORED]
    controls = [*first_steps(consented), show_help.button("All commands"), *_offer(consented)]
    if not consented.public_answers:
        controls.append(go_public.button("Make my answers public"))
    await show(interaction, Card("You're in", lines, controls=controls))


@action("go public")
async def go_public(interaction: Interaction) -> None:
    await consent.set_public_answers(interaction.client.app, (await context_of(interaction)).id, True)
    await show(interaction, Card("Your answers are public", [PUBLIC]))


def first_steps(consented: ConsentStatus) -> list[Control]:
    """The ways to give Auxcord something to go on. They also stand under an answer that had too little."""
    return [*([] if consented.has_taste else [name_artists_button()]), bring_history.button("Bring my history")]


@action("bring history")
async def bring_history(interaction: Interaction) -> None:
    scrobbles = LINK_EITHER if ServiceSettings.load().lastfm_api_key else LINK_WITHOUT_LASTFM
    await show(interaction, Card("Bring your history", [BRING_HISTORY.format(scrobbles=scrobbles)]))


@app_commands.command(name="help", description="What Auxcord does, what it stores, and why plays may not be showing")
async def help_(interaction: Interaction) -> None:
    await show_help.run(interaction)


@action("help")
async def show_help(interaction: Interaction) -> None:
    consented = await consent.status(interaction.client.app, interaction.user.id, interaction.guild_id)
    lines = [_status(consented, _member(interaction)), *command_lines(), "", STORED, "", NOT_SHOWING, "", method_line()]
    await show(interaction, Card("Auxcord", lines, controls=_offer(consented)))


def _member(interaction: Interaction) -> discord.Member | None:
    """The cached member, who unlike the interaction's own has a status."""
    return interaction.guild.get_member(interaction.user.id) if interaction.guild else None


def _status(consented: ConsentStatus, member: discord.Member | None) -> str:
    if not consented.visible_here:
        return "You have not opted in on this server. **/start** does that."
    stored = f"{counted(consented.plays, 'play')} stored."
    if consented.paused:
        return f"Recording is paused, with {stored} **/privacy resume** starts it again."
    seen = [line for activity in (member.activities if member else ()) if (line := _verdict(consented, activity))]
    if consented.linked:
        seen.append("Plays come from what you linked: **/link status** has the latest.")
    nothing = "No music status is showing right now. The end of **/help** says what to check."
    return " ".join([*(list(dict.fromkeys(seen)) or [nothing]), stored])


def _verdict(consented: ConsentStatus, activity: ActivityTypes) -> str | None:
    """Which player an activity is, and whether it counts."""
    player = player_of(activity)
    if player is None:
        if activity.type is not discord.ActivityType.listening:
            return None
        return f"Your {escape(activity.name or '')} status is not recorded: Auxcord does not know it as a music player."
    if player.name != SPOTIFY and not consented.other_players:
        return f"Your {player.name} status is showing, but is not recorded: you opted in for Spotify alone."
    if not any(status.artist for status in statuses([activity])):
        return f"Your {player.name} status is showing, but is not recorded: it is paused, or names no song and artist."
    return f"Your {player.name} status is showing, and being recorded."


def _offer(consented: ConsentStatus) -> list[Control]:
    return [allow_button()] if consented.visible_here and not consented.other_players else []


def setup(bot: "Auxcord") -> None:
    bot.add_commands(start, help_)
