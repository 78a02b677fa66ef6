"""/block and /unblock."""

from typing import TYPE_CHECKING

from discord import app_commands

from bot.app import App
from bot.chat.cards import Card, show
from bot.chat.controls import action
from bot.chat.feedback import verdict_card
from bot.chat.interactions import Interaction, context_of
from bot.chat.options import Text, asking_which_song, complete_artist, complete_song, completing, song_offers
from bot.chat.text import CHOICE_LIMIT, escape, shorten, song_line
from bot.errors import UserError
from bot.members import by_name, feedback
from bot.members.context import RequestContext
from bot.members.sql.opinions import KEPT_OUT, Verdict

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

MOST_LISTED = 40


@app_commands.command(description="Keep an artist or a song out of your taste, statistics and picks")
@app_commands.describe(artist="An artist, such as one you fall asleep to", song="A single song")
@app_commands.autocomplete(artist=complete_artist, song=complete_song)
async def block(interaction: Interaction, artist: Text | None = None, song: Text | None = None) -> None:
    if song and not artist:
        await block_song.run(interaction, song)
        return
    if song or not artist:
        raise UserError("Name either an artist or a song. /unblock lists what you have blocked.")
    try:
        await block_artist.run(interaction, artist, exact=False)
    except by_name.AmbiguousArtist as near:
        choices = {near.nearest: shorten(near.nearest), artist: shorten(f"{artist} (nobody here has played them)")}
        fitting = {name: label for name, label in choices.items() if len(name) <= CHOICE_LIMIT}
        if not fitting:
            raise
        await show(interaction, Card("Which artist do you mean?", controls=[block_artist.menu("Choose", fitting)]))


@action("block artist")
async def block_artist(interaction: Interaction, artist: str, exact: bool = True) -> None:
    blocked = await by_name.block_artist(interaction.client.app, await context_of(interaction), artist, exact=exact)
    remark = "" if blocked.known else "Nobody here has played an artist of that name yet."
    footer = "They stay out of your taste, statistics and picks until you /unblock them."
    undo = [unblock_artist.button("Undo", blocked.name)] if unblock_artist.fits(blocked.name) else []
    await show(interaction, Card("Blocked", [f"**{escape(blocked.name)}**", remark], footer, undo))


@action("block")
async def block_song(interaction: Interaction, text: str) -> None:
    async with asking_which_song(interaction, block_song):
        judged = await by_name.judge_song(interaction.client.app, await context_of(interaction), text, Verdict.BLOCKED)
        await show(interaction, verdict_card(judged, Verdict.BLOCKED))


@completing
async def blocked_artists(app: App, ctx: RequestContext, text: str) -> list[tuple[str, str]]:
    artists = (await feedback.blocks(app, ctx)).artists
    return [(artist, artist) for artist in artists if text.casefold() in artist.casefold()]


@completing
async def blocked_songs(app: App, ctx: RequestContext, text: str) -> list[tuple[str, str]]:
    return song_offers((await feedback.blocks(app, ctx)).songs, text)


@app_commands.command(description="Let an artist or a song back in, or list what you have blocked")
@app_commands.describe(artist="A blocked artist", song="A song that you blocked or marked Not for me")
@app_commands.autocomplete(artist=blocked_artists, song=blocked_songs)
async def unblock(interaction: Interaction, artist: Text | None = None, song: Text | None = None) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    if artist and song:
        raise UserError("Name either an artist or a song.")
    if song:
        await unblock_song.run(interaction, song)
    elif artist:
        await unblock_artist.run(interaction, artist)
    else:
        blocks = await feedback.blocks(app, ctx)
        lines = [*(f"**{escape(name)}**" for name in blocks.artists), *map(song_line, blocks.songs)]
        rest = f"And {len(lines) - MOST_LISTED:,} more. " if len(lines) > MOST_LISTED else ""
        footer = f"{rest}Give /unblock an artist or a song to let it back in." if lines else ""
        await show(interaction, Card("Your blocks", lines[:MOST_LISTED] or ["You have blocked nothing."], footer))


@action("unblock artist")
async def unblock_artist(interaction: Interaction, artist: str) -> None:
    name = await feedback.unblock_artist(interaction.client.app, await context_of(interaction), artist)
    await show(interaction, Card("Unblocked", [f"**{escape(name)}**"]))


@action("unblock")
async def unblock_song(interaction: Interaction, text: str) -> None:
    async with asking_which_song(interaction, unblock_song):
        song = await by_name.take_back_song(interaction.client.app, await context_of(interaction), text, *KEPT_OUT)
        await show(interaction, Card("Unblocked", [song_line(song)]))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(block, unblock)
