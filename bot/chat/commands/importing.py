"""/import file, list and undo."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.chat.cards import Card, show
from bot.chat.controls import MENU_LIMIT, action
from bot.chat.interactions import ERROR_LIMIT, Interaction, context_of
from bot.chat.text import escape, shorten
from bot.clock import date_text
from bot.errors import UserError
from bot.history.files import importing, uploads
from bot.history.files.importing import Import, ImportProgress, Upload
from bot.history.files.limits import MB, check_size
from bot.history.files.words import account, headline, next_step
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

NOTHING_IMPORTED = "You have imported nothing yet. Start with /import file."

imports = app_commands.Group(name="import", description="Bring your listening history or playlists")


@imports.command(name="file", description="Import from Spotify, Apple Music, YouTube Music, Last.fm and more")
@app_commands.describe(
    file="An export or a playlist, loose or zipped. Too large, or none yet? Leave this out",
    **dict.fromkeys(["file2", "file3", "file4", "file5"], "Another file"),
)
async def import_file(
    interaction: Interaction,
    file: discord.Attachment | None = None,
    file2: discord.Attachment | None = None,
    file3: discord.Attachment | None = None,
    file4: discord.Attachment | None = None,
    file5: discord.Attachment | None = None,
) -> None:
    ctx = await context_of(interaction)
    attached = [one for one in (file, file2, file3, file4, file5) if one]
    if not attached:
        await show(interaction, _guide(interaction, await uploads.link(interaction.client.app, ctx)))
        return

    async def tell(progress: ImportProgress) -> None:
        stage = f"{progress.done:,} of {progress.total:,} rows" if progress.total else "reading"
        with suppress(discord.HTTPException):  # a failed progress message must not stop the import
            await show(interaction, Card("Importing", [f"**{escape(progress.name)}**: {stage}"]))

    await show(interaction, Card("Importing", ["Waiting for its turn."]))
    files = [Upload(one.filename, partial(_download, one)) for one in attached]
    outcome = await importing.import_uploads(interaction.client.app, ctx.id, files, tell)
    lines = [escape(refusal, ERROR_LIMIT) for refusal in outcome.refusals]
    lines += [f"**{escape(each.name)}**: {escape(account(each), ERROR_LIMIT)}" for each in outcome.imported]
    await show(interaction, Card(headline(outcome), lines, next_step(outcome)))


@imports.command(name="list", description="The files that you have imported")
async def list_imports(interaction: Interaction) -> None:
    found = await _imports(interaction)
    lines = [f"**{escape(one.name)}** · {_details(one)}" for one in found[:MENU_LIMIT]]
    rest = f"And {len(found) - MENU_LIMIT:,} older. " if len(found) > MENU_LIMIT else ""
    await show(interaction, Card("Your imports", lines, f"{rest}/import undo takes one back."))


@imports.command(description="Remove what one import brought")
async def undo(interaction: Interaction) -> None:
    await choose.run(interaction, 0)


@action("import-page", in_place=True)
async def choose(interaction: Interaction, start: int) -> None:
    found = (await _imports(interaction))[start:]
    choices = {one.id: shorten(f"{shorten(one.name, 40)} · {_details(one)}") for one in found}
    controls = [undone.menu("Choose the import to undo", choices)] if choices else []
    if len(found) > MENU_LIMIT:
        controls.append(choose.button("Older imports", start + MENU_LIMIT))
    lines = ["Plays that another import, a linked account or Discord also reported will stay."]
    await show(interaction, Card("Undo which import?", lines, controls=controls))


@action("import-undo", in_place=True)
async def undone(interaction: Interaction, number: int) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    name = await importing.undo(app, ctx.id, number)
    await show(interaction, Card("Undone", [f"What **{escape(name)}** alone brought is gone."]))


async def _imports(interaction: Interaction) -> list[Import]:
    if found := await importing.imports(interaction.client.app, (await context_of(interaction)).id):
        return found
    raise UserError(NOTHING_IMPORTED)


def _details(one: Import) -> str:
    return f"{counted(one.rows, 'row')} · {date_text(one.created_at)}{'' if one.finished else ' · unfinished'}"


async def _download(attachment: discord.Attachment) -> bytes:
    check_size(attachment.filename, attachment.size)
    try:
        return await attachment.read()
    except (discord.HTTPException, OSError):
        raise UserError(f"Discord did not hand over {attachment.filename}. Attach it again.") from None


def _guide(interaction: Interaction, link: uploads.UploadLink) -> Card:
    where = ", and only on the machine where the bot runs" if link.local else ""
    lines = [
        "**Spotify**: order your Extended streaming history at <https://www.spotify.com/account/privacy>, and attach "
        "the zip as it comes. The Account data zip works too, and holds your playlists.",
        "**YouTube Music**: order “YouTube and YouTube Music” at <https://takeout.google.com>, with only history and "
        "music library songs ticked, and attach the zip.",
        "**Other histories**: exports from Apple Music (the zip from privacy.apple.com), Deezer (its workbook), "
        "Last.fm, ListenBrainz, Maloja, Pano Scrobbler and Auxcord, and Rockbox's .scrobbler.log. "
        "**/link** fetches Last.fm and ListenBrainz with no file.",
        "**Playlists**: iTunes' Library.xml, Exportify or TuneMyMusic CSV, M3U, XSPF, JSPF, a spreadsheet with artist "
        "and title columns, or a text file of “artist - title” lines.",
        "",
        f"**Too large for Discord?** It takes {interaction.filesize_limit // MB:,} MB a file here. Use your own upload "
        f"page, <{link.url}>, which works for one history within the hour{where}. Or unzip the export and "
        "attach its files five at a time: nothing counts twice.",
    ]
    return Card("What you can import", lines, "Addresses, devices, podcasts and private sessions are never stored.")


def setup(bot: "Auxcord") -> None:
    bot.add_commands(imports)
