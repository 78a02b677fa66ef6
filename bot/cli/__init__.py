"""The command line. This module imports little, so that `auxcord --help` is quick."""

import gc
import importlib
import io
import os
import sys
from types import ModuleType
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from bot.cli.commands import PANELS
from bot.cli.output import COMMAND, printable
from bot.errors import UserError
from bot.ops.threads import keep_to_one_thread

HELP = "Auxcord learns what you want to hear. Start with `auxcord demo`, `auxcord import` or `auxcord run`."


class LazyGroup(TyperGroup):
    """Lists the commands from `PANELS`, and imports a command's module when it is run."""

    def __init__(self) -> None:
        super().__init__(name="auxcord", help=HELP, no_args_is_help=True)
        self._modules: dict[str, str] = {}
        for panel, commands in PANELS.items():
            for name, (module, summary) in commands.items():
                self._modules[name] = module
                self.add_command(TyperCommand(name, help=summary, rich_help_panel=panel))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if module := self._modules.get(args[0]):
            commands = _imported(f"bot.cli.commands.{module}").commands
            self.add_command(typer.main.get_group(commands).commands[args[0]])
        return super().resolve_command(ctx, args)


def _imported(module: str) -> ModuleType:
    """What an import makes lasts as long as the program, so the garbage collector is kept from going through it."""
    gc.disable()
    try:
        return importlib.import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def main() -> None:
    os.umask(0o077)  # everything that Auxcord writes is personal
    keep_to_one_thread()
    gc.set_threshold(10_000)  # at the default, bursts of statuses spend much of their time collecting
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Windows gives a pipe or a file a code page that lacks most scripts
    try:
        LazyGroup()()
    except UserError as error:
        sys.exit("\n".join(map(printable, error.worded(COMMAND).split("\n"))))  # it may quote names from a file
    except Exception as error:
        from bot.db.faults import explain  # here, because it imports SQLAlchemy

        if words := explain(error) or (isinstance(error, OSError) and str(error)):
            sys.exit(words)
        raise
