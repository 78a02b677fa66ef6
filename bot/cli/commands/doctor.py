"""auxcord doctor."""

import asyncio
import platform
from importlib.metadata import version
from typing import Annotated

import typer
from rich.text import Text

from bot.cli.options import JsonOption
from bot.cli.output import print_json, print_table, printable
from bot.errors import UserError
from bot.ops.doctor import Level, Report, examine

commands = typer.Typer()

COLOURS = {"ok": "green", "off": "dim", "warning": "yellow", "problem": "bold red"}
THINGS = {
    "spotify_id": "Spotify id",
    "audio_features": "Audio features",
    "genres": "Genres",
}


@commands.command()
def doctor(
    live: Annotated[
        bool, typer.Option("--live", help="Ask each service about a famous song, and print lines for a bug report.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Check the settings, the database, the outside services and what is known of the songs."""
    report = asyncio.run(examine(live=live))
    if as_json:
        print_json(report)
    elif report.live:
        _print_live(report)
    else:
        _print(report)
    if not report.ok:
        raise UserError(" ".join(check.detail for check in report.setup if check.level is Level.PROBLEM))


def _print_live(report: Report) -> None:
    """Plain lines that hold no key, address or path, so that they can be pasted in public."""
    typer.echo(f"Auxcord {version('auxcord')}, Python {platform.python_version()}, {platform.system()}")
    for check in report.live:
        typer.echo(printable(f"{check.level:8}{check.name}: {check.detail}"))


def _print(report: Report) -> None:
    for title, checks in (("Setup", report.setup), ("Services", report.services)):
        if checks:
            rows = [
                (check.name, Text(check.level, COLOURS[check.level]), Text(printable(check.detail), overflow="fold"))
                for check in checks
            ]
            print_table(title, ["What", "State", "Detail"], rows)
    if report.counts:
        rows_stored = [(name.replace("_", " ").capitalize(), f"{count:,}") for name, count in report.counts.items()]
        print_table("Stored", ["What", "Count"], rows_stored)
    if (played := report.coverage.get("played")) and played.songs:
        shares = [
            (label, f"{known.songs:,}", f"{known.songs / played.songs:.0%}", f"{known.plays / played.plays:.0%}")
            for label, known in ((label, report.coverage[thing]) for thing, label in THINGS.items())
        ]
        print_table(
            f"Coverage of the {played.songs:,} songs played", ["Known", "Songs", "Of songs", "Of plays"], shares
        )
