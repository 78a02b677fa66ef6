"""auxcord import. The database's modules are imported late, so that a worker can read the first file meanwhile."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import JsonOption, MemberOption, implying
from bot.errors import UserError
from bot.history.files import capped
from bot.history.files.parts import File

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
    with closing(capped.reading_worker()) as worker:
        worker.start()
        from bot.history.files.reader import Reader

        reader = Reader(worker)
        reader.read_ahead(File.at(files[0]))
        from bot.cli import imports
        from bot.members.sql.members import LOCAL_LISTENER

        imports.import_files(member or LOCAL_LISTENER, files, as_json, reader)


@importing.command("list")
def list_(member: MemberOption = None, as_json: JsonOption = False) -> None:
    """The files that you have imported."""
    from bot.cli import imports
    from bot.members.sql.members import LOCAL_LISTENER

    imports.list_imports(member or LOCAL_LISTENER, as_json)


@importing.command()
def undo(
    number: Annotated[int, typer.Argument(help="From `auxcord import list`.")],
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove what one import brought."""
    from bot.cli import imports
    from bot.members.sql.members import LOCAL_LISTENER

    imports.undo_import(member or LOCAL_LISTENER, number, as_json)
