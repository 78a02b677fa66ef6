"""/gift and /gifts, and handing a gift over. Discord forbids unasked direct messages, so it waits for a command."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import discord
from discord import app_commands
from discord.utils import format_dt

from bot.chat.cards import FOR_ANYONE, Card, show
from bot.chat.controls import Control, action
from bot.chat.feedback import feedback_menus
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import entry
from bot.chat.saving import list_controls
from bot.chat.text import mention, song_choices, song_line
from bot.covers import addresses
from bot.gifts import giving, inbox
from bot.gifts.inbox import Gift
from bot.gifts.words import settings_in_words, what_became, why_give
from bot.members.context import RequestContext
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

IDEAS = 8


@app_commands.command(description="Songs of yours that a friend has never played and would probably keep")
@app_commands.describe(to="Whom they are for")
async def gift(interaction: Interaction, to: discord.User) -> None:
    ideas = await giving.ideas(interaction.client.app, await context_of(interaction), to.id, IDEAS)
    songs = [each.song for each in ideas]
    lines = [f"Songs of yours that {mention(to.id)} has never played, the likeliest to be kept first.\n"]
    lines += [entry(number, each.song, why_give(each)) for number, each in enumerate(ideas, 1)]
    menu = send.menu("🎁 Give…", song_choices(songs), to.id, several=True)
    await show(
        interaction,
        Card("Pick a gift", lines, "Nothing is sent until you choose.", [menu], cover=addresses.beside(songs)),
    )


@action("give")
async def send(interaction: Interaction, friend: int, *songs: int) -> None:
    ctx = await context_of(interaction)
    given = await giving.send(interaction.client.app, ctx, friend, songs)
    lines = [f"{mention(ctx.id)} picked {counted(len(given), 'song')} for {mention(friend)}."]
    footer = "It arrives with their next command, or when they press Open."
    opening = open_gifts.button("Open my gifts", style=FOR_ANYONE)
    await show(interaction, Card("🎁 A gift is waiting", lines, footer, [opening], shareable=True))


@app_commands.command(
    description="The songs that you were given, what became of those you gave, and your gift settings"
)
@app_commands.describe(accept="Whether people here can give you songs", tell="Whether givers hear what became of them")
async def gifts(interaction: Interaction, accept: bool | None = None, tell: bool | None = None) -> None:
    ctx = await context_of(interaction)
    await inbox.configure(interaction.client.app, ctx, accept, tell)
    await _show_inbox(interaction, ctx)


@action("gifts")
async def open_gifts(interaction: Interaction) -> None:
    await _show_inbox(interaction, await context_of(interaction))


@action("accept gifts", in_place=True)
async def set_accept(interaction: Interaction, accept: bool) -> None:
    ctx = await context_of(interaction)
    await inbox.configure(interaction.client.app, ctx, accept, None)
    await _show_inbox(interaction, ctx)


@action("tell givers", in_place=True)
async def set_tell(interaction: Interaction, tell: bool) -> None:
    ctx = await context_of(interaction)
    await inbox.configure(interaction.client.app, ctx, None, tell)
    await _show_inbox(interaction, ctx)


async def hand_over(interaction: Interaction) -> None:
    """After a command, privately show the member any gifts that they have not seen."""
    app, guild = interaction.client.app, interaction.guild_id
    if guild and (unseen := await inbox.take_unseen(app, interaction.user.id, guild)):
        ctx, received = unseen
        controls = [*await _song_controls(interaction, ctx, received), open_gifts.button("Gift settings")]
        cover = addresses.beside(each.song for each in received)
        for message in Card("🎁 Picked for you by a friend", _received(received), "", controls, cover=cover).messages():
            await interaction.followup.send(ephemeral=True, **message)


async def _show_inbox(interaction: Interaction, ctx: RequestContext) -> None:
    found = await inbox.read(interaction.client.app, ctx)
    lines = ["### For you", *_received(found.received)] if found.received else []
    if found.sent:
        lines.append("### From you")
        lines += [
            f"{song_line(each.song)}\n-# To {mention(each.recipient)} · {what_became(each.outcome)}"
            for each in found.sent
        ]
    accept, tell = found.settings.accept, found.settings.tell_givers
    controls = [
        *await _song_controls(interaction, ctx, found.received),
        set_accept.button("Refuse gifts" if accept else "Accept gifts", not accept),
        set_tell.button("Stop telling givers" if tell else "Tell givers how it went", not tell),
    ]
    lines = lines or ["None yet. **/gift** finds songs of yours for a friend."]
    await show(interaction, Card("Your gifts", lines, settings_in_words(found.settings), controls))


def _received(received: Sequence[Gift]) -> list[str]:
    return [
        f"{song_line(each.song)}\n-# From {mention(each.giver)}, {format_dt(each.sent_at, 'R')}" for each in received
    ]


async def _song_controls(interaction: Interaction, ctx: RequestContext, received: Sequence[Gift]) -> list[Control]:
    songs = list(dict.fromkeys(each.song for each in received))
    return [*feedback_menus(songs), *await list_controls(interaction, ctx, "Gifts", songs, as_is=True)] if songs else []


def setup(bot: "Auxcord") -> None:
    bot.add_commands(gift, gifts)
