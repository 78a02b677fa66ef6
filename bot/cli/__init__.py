"""The command line."""

import gc
import importlib
import os
import pkgutil
import sys

import typer

from bot.cli import commands
from bot.cli.common import printable
from bot.errors import UserError


def build() -> typer.Typer:
    cli = typer.Typer(
        name="auxcord",
        help="Auxcord learns what you want to hear. Start with `auxcord demo`, `auxcord import` or `auxcord run`.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        cli.add_typer(importlib.import_module(module.name).commands)
    return cli


def main() -> None:
    os.umask(0o077)  # everything that Auxcord writes is personal
    gc.set_threshold(50_000)  # at Python's default, collecting takes a tenth of start-up and of a large import
    for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(pool, "1")  # the matrices are small, and spinning threads would starve the bot
    try:
        build()()
    except UserError as error:
        sys.exit("\n".join(map(printable, str(error).split("\n"))))  # it may quote names from a file
    except Exception as error:
        from bot.store.faults import explain

        if words := explain(error) or (isinstance(error, OSError) and str(error)):
            sys.exit(words)
        raise
