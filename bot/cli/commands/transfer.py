"""auxcord import and export."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import JsonOption, MemberOption, implying, note, run
from bot.errors import UserError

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
    from bot.cli import imports

    if not files:
        raise UserError("Give the files to import. `auxcord import list` shows the earlier ones.")
    imports.import_files(_listener(member), files, as_json)


@importing.command("list")
def list_(member: MemberOption = None, as_json: JsonOption = False) -> None:
    """The files that you have imported."""
    from bot.cli import imports

    imports.list_imports(_listener(member), as_json)


@importing.command()
def undo(
    number: Annotated[int, typer.Argument(help="From `auxcord import list`.")],
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove what one import brought."""
    from bot.cli import imports

    imports.undo_import(_listener(member), number, as_json)


@commands.command()
def export(
    to: Annotated[Path | None, typer.Argument(help="A zip or .json file.", show_default="auxcord-export.zip")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Everything that is stored of you. `auxcord import` reads it back."""
    from bot.cli.saved import check_new
    from bot.members import exporting

    if as_json and to is None:
        typer.echo(run(exporting.document, _listener(member)))
        return
    to = to or Path(f"{exporting.NAME}.zip")
    check_new(to)
    unzipped = as_json or to.suffix.lower() == ".json"
    to.write_bytes(run(exporting.document if unzipped else exporting.zipped, _listener(member)))
    note(f"Wrote {to}.")


def _listener(member: int | None) -> int:
    from bot.members.sql.members import LOCAL_LISTENER

    return member or LOCAL_LISTENER
