"""auxcord demo."""

import os
import shlex
import tempfile
from pathlib import Path

import typer

from bot.cli import LazyGroup
from bot.cli.running import run, run_as
from bot.demo.server import MEMBERS, populate, spotify_history
from bot.stats import listening

commands = typer.Typer()

TOUR = (
    "recent -n 3",
    "top --of artists -n 5",
    "recommend -n 6",
    "recommend -n 3 --method mood-window",
    "recommend -n 3 --method co-occurrence",
    "recommend -n 4 --song {song}",
    "recommend -n 4 --for 'calm folk'",
    "discover -n 5",
    "search {typo} -n 3",
    "skips report -n 3",
    "skips check --song {song}",
    "unique -n 4",
    "taste",
    "group 2 3 4 -n 6",
    "whoknows -n 3",
    "match -n 2",
    "playlist create discoveries -n 3",
    "import {history}",
)


@commands.command()
def demo() -> None:
    """Tour an invented server. Needs no account or network, and touches none of your data."""
    with tempfile.TemporaryDirectory(prefix="auxcord-demo-") as folder:
        os.environ.update(
            AUXCORD_DATA_DIR=folder, AUXCORD_DATABASE_URL=f"sqlite:///{folder}/demo.db", AUXCORD_OFFLINE="1"
        )
        typer.secho(f"An invented server: its {len(MEMBERS)} listeners, artists and songs are all made up.", bold=True)
        typer.echo("The answers are real, and come from the code that the bot uses.")
        history = Path(folder, "Streaming_History_Audio.json")
        history.write_text(spotify_history(run(populate)[:10]))
        ((song, _play),) = run_as(MEMBERS[0], listening.recent, 1)
        name = f"{song.artist} {song.title}"
        words = {"song": name, "typo": name.lower()[4:7] + name.lower()[8:-1], "history": str(history)}
        quoted = {placeholder: shlex.quote(word) for placeholder, word in words.items()}
        for step in TOUR:
            command = f"{step.format(**quoted)} --member {MEMBERS[0]}"
            typer.secho(f"\n$ auxcord {command}", fg="cyan")
            LazyGroup()(shlex.split(command), standalone_mode=False)
