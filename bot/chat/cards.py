"""A `Card` is one answer. It is sent as one or more embeds that keep within Discord's limits."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import aiohttp
import discord
from yarl import URL

from bot.chat.controls import Control, action
from bot.chat.interactions import Interaction, context_of
from bot.chat.text import mention, shorten, without_names
from bot.errors import UserError
from bot.members import context
from bot.members.context import RequestContext
from bot.servers import public

COLOUR = discord.Colour(0x1DB954)
FOR_ANYONE = discord.ButtonStyle.green  # buttons that stay under a shared answer, such as Save as playlist
TITLE_LIMIT = 256
PAGE_LIMIT = 4096
FOOTER_LIMIT = 1000
ALT_TEXT_LIMIT = 1024


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes
    alt_text: str | None = None

    def file(self) -> discord.File:
        description = self.alt_text and shorten(self.alt_text, ALT_TEXT_LIMIT)
        return discord.File(io.BytesIO(self.data), self.name, description=description)


@dataclass(frozen=True)
class Card:
    """`title` and `lines` are markdown, so other people's words in them must go through `escape`."""

    title: str
    lines: Sequence[str] = ()
    footer: str = ""
    controls: Sequence[Control] = ()
    picture: Attachment | None = None
    files: Sequence[Attachment] = ()
    shareable: bool = False
    cover: str | None = None  # the address of a small picture beside the text, which Discord fetches
    about: int | None = None  # the member whose listening it shows, if that may be someone other than the asker

    def messages(self, audience: int | None = None) -> Iterator[dict[str, Any]]:
        """Arguments for `send`. A long card takes several messages, of which the last has the controls."""
        *earlier, last = _pages(self.lines)
        sharing = [share.button("Share", audience, self.about)] if self.shareable else []
        for page in earlier:
            yield {"embed": self._embed(page), "view": view_of(sharing), "files": []}
        embed = self._embed(last).set_footer(text=shorten(self.footer, FOOTER_LIMIT) or None)
        embed.set_thumbnail(url=self.cover)
        if self.picture:
            embed.set_image(url=f"attachment://{self.picture.name}")
        files = [attachment.file() for attachment in (self.picture, *self.files) if attachment]
        yield {"embed": embed, "view": view_of([*self.controls, *sharing]), "files": files}

    def _embed(self, page: str) -> discord.Embed:
        return discord.Embed(title=shorten(self.title, TITLE_LIMIT), description=page or None, colour=COLOUR)


async def show(interaction: Interaction, card: Card) -> None:
    """Answer privately or, from an `in_place` control, redraw its message. Showing again replaces the answer."""
    first, *rest = card.messages(interaction.extras.get("audience"))
    await interaction.edit_original_response(content=None, attachments=first.pop("files"), **first)
    for message in rest:
        await interaction.followup.send(ephemeral=True, **message)


async def publish(interaction: Interaction, card: Card) -> None:
    """Answer a command in front of the whole channel."""
    await show(interaction, Card("Posted below"))  # the first reply is private, as errors must be
    for message in card.messages():
        await interaction.followup.send(**message)
    await interaction.delete_original_response()


async def show_as_chosen(interaction: Interaction, ctx: RequestContext, card: Card) -> None:
    """Answer in the channel if the member has public answers on, and else privately with a Share button."""
    if ctx.member.public_answers:
        await publish(interaction, card)
    else:
        await show(interaction, replace(card, shareable=True))


async def post(destination: discord.abc.Messageable, card: Card) -> None:
    """Send a notice to a channel or a member."""
    for message in card.messages():
        await destination.send(**message)


@action("share", in_place=True)
async def share(interaction: Interaction, audience: int | None, about: int | None = None) -> None:
    """Copy a private answer to the channel, without the names of other members whose answers are private."""
    app, ctx = interaction.client.app, await context_of(interaction)
    assert interaction.message
    embed = interaction.message.embeds[0]
    if audience != hash(ctx.audience):
        raise UserError("Who is shown on this server has changed since then. Run the command again to share it.")
    await context.of_friend(app, ctx, about)  # refuses if they have since made their answers private
    private = await public.private_members(app, ctx.audience) - {ctx.id}
    embed.description = embed.description and without_names(embed.description, private)
    pictures = []
    if embed.image.url:
        pictures = [await _copy_of_picture(interaction, embed.image.url, embed.title)]
        embed.set_image(url=f"attachment://{pictures[0].filename}")
    controls = discord.ui.View.from_message(interaction.message).children
    shared = [each for each in controls if isinstance(each, discord.ui.Button) and each.style is FOR_ANYONE]
    await interaction.followup.send(f"Shared by {mention(ctx.id)}", embed=embed, files=pictures, view=view_of(shared))


async def _copy_of_picture(interaction: Interaction, url: str, alt_text: str | None) -> discord.File:
    """Discord removes a private message's files after a while, and does not list an embed's picture among them."""
    try:
        return Attachment(URL(url).name, await interaction.client.http.get_from_cdn(url), alt_text).file()
    except (discord.HTTPException, aiohttp.ClientError):
        raise UserError("Discord no longer has that picture. Run the command again to share it.") from None


def _pages(lines: Sequence[str]) -> list[str]:
    pages = [""]
    for line in lines:
        if len(pages[-1]) + len(line) >= PAGE_LIMIT:
            pages.append("")
        pages[-1] += f"{line}\n"
    return [page.strip() for page in pages]


def view_of(controls: Sequence[Control]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for control in controls:
        view.add_item(control)
    view.stop()  # dynamic items route the presses, so discord.py need not keep the view
    return view
