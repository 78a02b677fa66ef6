"""/like and /unlike."""

from typing import TYPE_CHECKING

from discord import app_commands

from bot.app import App
from bot.chat.cards import Card, show
from bot.chat.controls import action
from bot.chat.feedback import verdict_card
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import song_lines
from bot.chat.options import Text, asking_which_song, complete_song, completing, song_offers
from bot.chat.saving import list_controls
from bot.chat.text import song_line
from bot.covers import addresses
from bot.errors import UserError
from bot.members import by_name, feedback
from bot.members.context import RequestContext
from bot.members.sql.opinions import Verdict

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

MOST_LISTED = 25


@app_commands.command(description="Get more like a song, or list your likes")
@app_commands.describe(song="Leave it out to list your likes")
@app_commands.autocomplete(song=complete_song)
async def like(interaction: Interaction, song: Text | None = None) -> None:
    await (like_song.run(interaction, song) if song else _show_likes(interaction))


@action("like")
async def like_song(interaction: Interaction, text: str) -> None:
    async with asking_which_song(interaction, like_song):
        judged = await by_name.judge_song(interaction.client.app, await context_of(interaction), text, Verdict.LIKED)
        await show(interaction, verdict_card(judged, Verdict.LIKED))


@completing
async def liked_songs(app: App, ctx: RequestContext, text: str) -> list[tuple[str, str]]:
    return song_offers(await feedback.likes(app, ctx), text)


@app_commands.command(description="Take a like back")
@app_commands.describe(song="A song that you liked")
@app_commands.autocomplete(song=liked_songs)
async def unlike(interaction: Interaction, song: Text) -> None:
    await unlike_song.run(interaction, song)


@action("unlike")
async def unlike_song(interaction: Interaction, text: str) -> None:
    async with asking_which_song(interaction, unlike_song):
        song = await by_name.take_back_song(interaction.client.app, await context_of(interaction), text, Verdict.LIKED)
        await show(interaction, Card("No longer liked", [song_line(song)]))


async def _show_likes(interaction: Interaction) -> None:
    ctx = await context_of(interaction)
    if not (liked := await feedback.likes(interaction.client.app, ctx)):
        raise UserError("You have liked nothing yet. Give /like a song, or use the menu under /recommend.")
    lines, controls = song_lines(liked, MOST_LISTED), await list_controls(interaction, ctx, "Liked songs", liked)
    cover = addresses.beside(liked[:MOST_LISTED])
    await show(interaction, Card("Your likes", lines, "/unlike takes one back.", controls, shareable=True, cover=cover))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(like, unlike)
