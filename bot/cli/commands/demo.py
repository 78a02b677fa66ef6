"""auxcord demo."""

import os
import shlex
import tempfile

import typer

from bot.cli.common import run

commands = typer.Typer()

TOUR = (
    "top --of artists -n 5",
    "recommend -n 6",
    "recommend -n 4 --song {song}",
    "discover -n 5",
    "search {typo} -n 3",
    "skips -n 3",
    "skips --song {song}",
    "unique -n 4",
    "taste",
    "group 2 3 4 -n 6",
    "whoknows -n 3",
    "match -n 2",
)


@commands.command()
def demo() -> None:
    """Show every feature on an invented server. Needs no account or network, and touches none of your data."""
    from bot.cli import build
    from bot.demo.server import MEMBERS, populate

    with tempfile.TemporaryDirectory(prefix="auxcord-demo-") as folder:
        os.environ.update(
            AUXCORD_DATA_DIR=folder, AUXCORD_DATABASE_URL=f"sqlite:///{folder}/demo.db", AUXCORD_OFFLINE="1"
        )
        typer.secho(f"An invented server: its {len(MEMBERS)} listeners, artists and songs are all made up.", bold=True)
        typer.echo("The answers are real, and come from the code that the bot uses.")
        song = max(run(populate), key=lambda song: song.appeal)
        name = f"{song.artist} {song.title}"
        names = {"song": shlex.quote(name), "typo": shlex.quote(name.lower()[4:7] + name.lower()[8:-1])}
        for step in TOUR:
            command = f"{step.format(**names)} --member {MEMBERS[0]}"
            typer.secho(f"\n$ auxcord {command}", fg="cyan")
            build()(shlex.split(command), standalone_mode=False)
