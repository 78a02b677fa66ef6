"""Importing, listing and undoing in the terminal, alike for a member and for the catalog (`member` None)."""

import gc
from collections.abc import Sequence
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn
from rich.progress import Progress as Bar

from bot.cli.output import note, print_json, print_table, printable
from bot.cli.running import run
from bot.clock import date_text
from bot.errors import UserError
from bot.history.files import importing
from bot.history.files.reader import Reader
from bot.history.files.words import account
from bot.members.sql.members import LOCAL_LISTENER


def import_files(member: int | None, paths: Sequence[Path], as_json: bool, reader: Reader | None = None) -> None:
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Bar(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("")

        def show(progress: importing.ImportProgress) -> None:
            bar.update(task, description=printable(progress.name), completed=progress.done, total=progress.total)
            if not console.is_terminal and 0 < progress.done < progress.total:
                note(f"{progress.name}: {progress.done:,} of {progress.total:,} rows")

        gc.freeze()  # an import makes many objects, and each full collection would also walk the whole program
        outcome = run(importing.import_paths, member, paths, show, reader)

    if as_json and (outcome.imported or outcome.empty):
        files = [
            {"id": each.id, "name": each.name, **vars(each.tally), "choices": each.choices, "code_page": each.code_page}
            | {"notes": each.notes}
            for each in outcome.imported + outcome.empty
        ]
        print_json({**vars(outcome.tally), "files": files, "refused": outcome.refusals})
    elif not as_json:
        for each in outcome.imported:
            typer.echo(printable(f"{each.name}: {account(each)}"))
        if outcome.tally.added and member == LOCAL_LISTENER:
            note("Next, try `auxcord recommend`, `auxcord top` or `auxcord taste --chart taste.png`.")
    if outcome.refusals:
        raise UserError("\n".join(map(printable, outcome.refusals)))


def list_imports(member: int | None, as_json: bool) -> None:
    found = run(importing.imports, member)
    if as_json:
        print_json(found)
    elif not found:
        note("Nothing has been imported.")
    else:
        rows = [
            (one.id, one.name, date_text(one.created_at), f"{one.rows:,}", "" if one.finished else "unfinished")
            for one in found
        ]
        print_table("Imports", ["Number", "File", "Imported", "Rows", ""], rows)


def undo_import(member: int | None, number: int, as_json: bool) -> None:
    name = run(importing.undo, member, number)
    if as_json:
        print_json({"undone": number, "name": name})
    else:
        typer.echo(printable(f"Undid {name}. What other imports or recording also reported is kept."))
