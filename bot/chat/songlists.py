"""The `playlist` and `file` options, by which a member points to a playlist."""

import discord

from bot.chat.guard import Interaction
from bot.chat.options import completing
from bot.errors import UserError
from bot.features import songlists
from bot.features.askers import Asker
from bot.features.songlists import MOST_BYTES, SongList
from bot.imports.parts import MB, File

PLAYLIST_HELP = "A Spotify playlist link, or one that you imported"
FILE_HELP = "A playlist as a file: CSV, M3U, or lines of artist - title"

complete_playlist = completing(songlists.offered)


async def song_list(
    interaction: Interaction, asker: Asker, playlist: str | None, file: discord.Attachment | None
) -> SongList:
    app = interaction.client.app
    if file is None:
        return await songlists.given(app, asker, playlist)
    if file.size > MOST_BYTES:
        raise UserError(f"That file is over the limit of {MOST_BYTES // MB} MB for a playlist.")
    async with app.transfers.take(asker.id):
        return await songlists.given(app, asker, playlist, File(file.filename, await file.read()))
