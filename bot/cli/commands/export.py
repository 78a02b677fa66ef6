"""auxcord export."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note
from bot.cli.running import run
from bot.cli.saved import check_new
from bot.members import exporting
from bot.members.sql.members import LOCAL_LISTENER

commands = typer.Typer()


@commands.command()
def export(
    to: Annotated[Path | None, typer.Argument(help="A zip or .json file.", show_default="auxcord-export.zip")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Everything that is stored of you. `auxcord import` reads it back."""
    if as_json and to is None:
        typer.echo(run(exporting.document, member or LOCAL_LISTENER))
        return
    to = to or Path(f"{exporting.NAME}.zip")
    check_new(to)
    unzipped = as_json or to.suffix.lower() == ".json"
    to.write_bytes(run(exporting.document if unzipped else exporting.zipped, member or LOCAL_LISTENER))
    note(f"Wrote {to}.")
