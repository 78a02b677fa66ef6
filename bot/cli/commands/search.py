"""auxcord search."""

from typing import Annotated

import typer

from bot.catalog import search as catalog_search
from bot.cli.options import CountOption, JsonOption, MemberOption
from bot.cli.output import BRING_HISTORY, note, print_json
from bot.cli.running import run_as
from bot.cli.songs import print_songs, song_json

commands = typer.Typer()


@commands.command()
def search(
    text: Annotated[list[str], typer.Argument(help="An artist and title, however sloppy, or a Spotify link.")],
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find a song by its name."""
    found = run_as(member, catalog_search.search, " ".join(text), count)
    if as_json:
        print_json([song_json(song) for song in found])
    elif found:
        print_songs("Best matches", found)
    else:
        note(f"No known song matches that. {BRING_HISTORY}")
