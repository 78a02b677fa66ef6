"""/link and /unlink."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.cards import Card, show
from bot.chat.controls import action
from bot.chat.interactions import Interaction, context_of
from bot.chat.text import escape, shorten
from bot.history.accounts import linking, ownership
from bot.history.accounts import words as wording
from bot.history.accounts.linking import NAMES, LinkStatus, service_name
from bot.history.players import linking as players
from bot.history.players.words import LOCAL_ONLY, described
from bot.history.sources import Source

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

SENTENCE_LIMIT = 400
PLAYER_SETUP = "In your player, choose ListenBrainz with a custom address. Give it this token, which is shown only now:"
TOKEN_WARNING = (
    "Anyone who has the token can read your plays and add to them. Earlier tokens keep working: **/link status** "
    "lists them and revokes one. A play that Discord also saw counts once."
)
LINKED_BY_ANOTHER = (
    "Another member here has linked this account too. It fills your own history, but this server counts its plays for "
    "them. If it is yours, a manager can say so with **/admin accounts**."
)
SERVICES = [app_commands.Choice(name=service_name(source), value=str(source)) for source in NAMES]

link = app_commands.Group(name="link", description="Bring your listening from phones and other players")


@link.command(description="Bring your whole Last.fm history, and keep up with it")
@app_commands.describe(username="Your Last.fm user name, or your profile's address")
async def lastfm(interaction: Interaction, username: str) -> None:
    await _link(interaction, Source.LASTFM, username)


@link.command(description="Bring your whole ListenBrainz history, and keep up with it")
@app_commands.describe(username="Your ListenBrainz user name, or your profile's address")
async def listenbrainz(interaction: Interaction, username: str) -> None:
    await _link(interaction, Source.LISTENBRAINZ, username)


@link.command(description="Send plays straight to Auxcord from a phone, a browser or your own music server")
async def player(interaction: Interaction) -> None:
    made = await players.link(interaction.client.app, await context_of(interaction))
    addresses = [f"**{client}** `{address}`" for client, address in made.addresses.items()]
    lines = [PLAYER_SETUP, f"```\n{made.token}\n```", *addresses, "", TOKEN_WARNING]
    await show(interaction, Card("Your player token", lines, LOCAL_ONLY if made.local else ""))


@link.command(description="Your linked accounts and players")
async def status(interaction: Interaction) -> None:
    await _show_status(interaction)


@action("links", in_place=True)
async def refresh(interaction: Interaction) -> None:
    await _show_status(interaction)


@action("revoke", in_place=True)
async def revoke(interaction: Interaction, label: str) -> None:
    await players.revoke(interaction.client.app, interaction.user.id, label)
    await _show_status(interaction)


@app_commands.command(description="Stop reading a linked account, or revoke your player tokens")
@app_commands.allowed_contexts(guilds=True, dms=True)
@app_commands.describe(service="Needed only if you linked several", remove="Also delete the plays that only it brought")
@app_commands.choices(service=SERVICES)
async def unlink(interaction: Interaction, service: str | None = None, remove: bool = False) -> None:
    await _unlink(interaction, Source(service) if service else None, remove)


@action("unlink", in_place=True)
async def remove_plays(interaction: Interaction, source: Source) -> None:
    await _unlink(interaction, source, remove=True)


async def _link(interaction: Interaction, source: Source, username: str) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    linked = await linking.link(app, ctx, source, username)
    lines = [*_lines(linked), "", "New plays follow every few minutes. One that Discord also saw counts once."]
    if await ownership.counts_for_another(app, ctx, source):
        lines.append(LINKED_BY_ANOTHER)
    await show(interaction, Card(f"{linked.service} is linked", lines, controls=[refresh.button("Show progress")]))


async def _show_status(interaction: Interaction) -> None:
    app, member = interaction.client.app, interaction.user.id
    lines = [line for linked in await linking.statuses(app, member) for line in _lines(linked)]
    controls = [refresh.button("Refresh")]
    if tokens := await players.tokens(app, member):
        lines += ["**Players**", *(escape(described(token), SENTENCE_LIMIT) for token in tokens)]
        controls.append(revoke.menu("Revoke a token", {token.label: shorten(described(token)) for token in tokens}))
    if lines:
        await show(interaction, Card("Your linked accounts", lines, controls=controls))
    else:
        how = "**/link lastfm**, **/link listenbrainz** or **/link player** adds one."
        await show(interaction, Card("No account is linked", [how]))


async def _unlink(interaction: Interaction, source: Source | None, remove: bool) -> None:
    source, plays = await linking.unlink(interaction.client.app, interaction.user.id, source, remove=remove)
    offer = remove_plays.button("Delete those plays too", source, style=discord.ButtonStyle.red)
    lines = [wording.unlinked(source, plays, removed=remove)]
    controls = [offer] if plays and not remove else []
    await show(interaction, Card(f"{service_name(source)} is unlinked", lines, controls=controls))


def _lines(linked: LinkStatus) -> list[str]:
    lines = [f"**{linked.service}** · {escape(linked.account)}", escape(wording.progress(linked), SENTENCE_LIMIT)]
    if linked.retry_at:
        lines.append(f"-# It will be asked again {discord.utils.format_dt(linked.retry_at, 'R')}.")
    elif linked.read_to:
        lines.append(f"-# Last read {discord.utils.format_dt(linked.read_to, 'R')}.")
    return lines


def setup(bot: "Auxcord") -> None:
    bot.add_commands(link, unlink)
