"""auxcord backup and auxcord restore."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.app import App
from bot.cli.options import JsonOption
from bot.cli.output import print_json
from bot.cli.running import run
from bot.db import backups
from bot.db.database import database_url, sqlite_file
from bot.errors import UserError
from bot.ops.sql import restoring
from bot.settings import Settings
from bot.words import counted

commands = typer.Typer()


@commands.command()
def backup(
    to: Annotated[
        Path | None, typer.Argument(help="A new file, or a folder. Default: backups/ in the data folder.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Save the whole database as one file. The bot may be running."""
    if (database := sqlite_file(database_url(Settings.load()))) and not database.exists():
        raise UserError(f"There is no database at {database}. Check AUXCORD_DATA_DIR, or run this where .env is.")

    async def save(app: App) -> Path:
        place = to or backups.manual_folder(app.settings)
        file = place / backups.file_name("auxcord") if place.is_dir() else place
        await backups.take(app.db, file.absolute())
        return file

    file = run(save)
    if as_json:
        print_json({"file": str(file), "bytes": file.stat().st_size})
    else:
        typer.echo(file)


@commands.command()
def restore(file: Annotated[Path, typer.Argument(help="A backup.")], as_json: JsonOption = False) -> None:
    """Replace the database with a backup, after saving its present state. The bot may be running."""
    restored = asyncio.run(restoring.restore(Settings.load(), file))
    if as_json:
        print_json(vars(restored) | {"replaced": str(restored.replaced)})
        return
    typer.echo(f"Restored {counted(restored.members, 'member')} and {counted(restored.plays, 'play')}.")
    if restored.erased_members:
        typer.echo(f"Left out {counted(restored.erased_members, 'member')} erased since the backup.")
    typer.echo(f"The database that this replaced is saved as {restored.replaced}")
