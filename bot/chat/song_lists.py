"""The `playlist` and `file` options, by which a member points to a playlist."""

import discord

from bot.chat.interactions import Interaction
from bot.chat.options import completing
from bot.errors import UserError
from bot.history.files.limits import MB
from bot.history.files.parts import File
from bot.members.context import RequestContext
from bot.playlists import song_lists
from bot.playlists.song_lists import MOST_BYTES, SongList

PLAYLIST_HELP = "A Spotify playlist link, or one that you imported"
FILE_HELP = "A playlist as a file: CSV, M3U, or lines of artist - title"

complete_playlist = completing(song_lists.offered)


async def song_list(
    interaction: Interaction, ctx: RequestContext, playlist: str | None, file: discord.Attachment | None
) -> SongList:
    app = interaction.client.app
    if file is None:
        return await song_lists.given(app, ctx, playlist)
    if file.size > MOST_BYTES:
        raise UserError(f"That file is over the limit of {MOST_BYTES // MB} MB for a playlist.")
    async with app.transfers.take(ctx.id):
        return await song_lists.given(app, ctx, playlist, File(file.filename, await file.read()))
