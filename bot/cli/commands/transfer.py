"""auxcord import and export."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import JsonOption, MemberOption, note, run
from bot.errors import UserError

commands = typer.Typer()


@commands.command("import")
def import_(
    files: Annotated[list[Path] | None, typer.Argument(help="Histories or playlists, loose or zipped.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List earlier imports.")] = False,
    undo: Annotated[int | None, typer.Option(metavar="NUMBER", help="Remove what one import brought.")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring in listening histories and playlists. Each file is recognised by its content."""
    from bot.cli import imports
    from bot.store.members import LOCAL_LISTENER

    if [bool(files), listing, undo is not None].count(True) != 1:
        raise UserError("Give the files to import, or --list, or --undo NUMBER.")
    if files:
        imports.import_files(member or LOCAL_LISTENER, files, as_json)
    elif undo is not None:
        imports.undo_import(member or LOCAL_LISTENER, undo, as_json)
    else:
        imports.list_imports(member or LOCAL_LISTENER, as_json)


@commands.command()
def export(
    to: Annotated[Path | None, typer.Argument(help="A zip or .json file.", show_default="auxcord-export.zip")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Everything that is stored of you. `auxcord import` reads its plays and playlists back."""
    from bot.features import exporting
    from bot.store.members import LOCAL_LISTENER

    if as_json and to is None:
        typer.echo(run(exporting.document, member or LOCAL_LISTENER))
        return
    to = to or Path(f"{exporting.NAME}.zip")
    if to.exists():
        raise UserError(f"{to} exists already. Name another file.")
    if not to.parent.is_dir():
        raise UserError(f"There is no folder {to.parent}.")
    unzipped = as_json or to.suffix.lower() == ".json"
    to.write_bytes(run(exporting.document if unzipped else exporting.zipped, member or LOCAL_LISTENER))
    note(f"Wrote {to}.")
