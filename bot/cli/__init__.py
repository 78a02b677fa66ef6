"""The command line."""

import atexit
import gc
import importlib
import io
import os
import sys

import typer

from bot.cli.common import COMMAND, printable
from bot.errors import UserError
from bot.ops.threads import keep_to_one_thread

PANELS = {  # the modules of bot.cli.commands, as --help lists them
    "Get started": ("demo", "transfer", "links", "run"),
    "Find music": ("recommend", "playlist", "group"),
    "Your taste": ("stats", "skips", "taste", "feedback"),
    "Operate": ("doctor", "backup", "evaluate", "catalog", "spotify"),
}


def build() -> typer.Typer:
    cli = typer.Typer(
        name="auxcord",
        help="Auxcord learns what you want to hear. Start with `auxcord demo`, `auxcord import` or `auxcord run`.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for panel, modules in PANELS.items():
        for module in modules:
            commands: typer.Typer = importlib.import_module(f"bot.cli.commands.{module}").commands
            for command in commands.registered_commands:
                command.rich_help_panel = panel
            for group in commands.registered_groups:
                group.rich_help_panel = panel
            # Typer lists plain commands before groups, which would put export above import.
            cli.registered_groups += commands.registered_groups
            plain = typer.Typer()
            plain.registered_commands = commands.registered_commands
            cli.add_typer(plain)
    return cli


def main() -> None:
    os.umask(0o077)  # everything that Auxcord writes is personal
    gc.set_threshold(50_000)  # Python's default collects so often that it slows start-up and imports
    atexit.register(gc.freeze)  # spares a search for garbage among all that is about to go anyway
    keep_to_one_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Windows gives a pipe or a file a code page that lacks most scripts
    try:
        build()()
    except UserError as error:
        sys.exit("\n".join(map(printable, error.worded(COMMAND).split("\n"))))  # it may quote names from a file
    except Exception as error:
        from bot.db.faults import explain

        if words := explain(error) or (isinstance(error, OSError) and str(error)):
            sys.exit(words)
        raise
