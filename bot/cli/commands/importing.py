"""auxcord import."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import imports
from bot.cli.options import JsonOption, MemberOption, implying
from bot.errors import UserError
from bot.members.sql.members import LOCAL_LISTENER

commands = typer.Typer()

importing = typer.Typer(
    cls=implying(lambda _: "file"), help="Bring in listening histories and playlists: `auxcord import FILE...`."
)

commands.add_typer(importing, name="import")


@importing.command()
def file(
    files: Annotated[list[Path] | None, typer.Argument(help="Histories or playlists, loose or zipped.")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import files, each recognised by its content. The default."""
    if not files:
        raise UserError("Give the files to import. `auxcord import list` shows the earlier ones.")
    imports.import_files(member or LOCAL_LISTENER, files, as_json)


@importing.command("list")
def list_(member: MemberOption = None, as_json: JsonOption = False) -> None:
    """The files that you have imported."""
    imports.list_imports(member or LOCAL_LISTENER, as_json)


@importing.command()
def undo(
    number: Annotated[int, typer.Argument(help="From `auxcord import list`.")],
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove what one import brought."""
    imports.undo_import(member or LOCAL_LISTENER, number, as_json)
