"""auxcord unique."""

import asyncio
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.app import App
from bot.cli.options import CountOption, JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.songs import linked_title, played_json, print_played, song_json, unique_json
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.playlists import song_lists
from bot.taste import unique as uniques
from bot.taste import words
from bot.taste.unique import Unique
from recommender import OutlierMethod

commands = typer.Typer()


@commands.command()
def unique(
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="A playlist or catalog, judged alone, with no database."),
    ] = None,
    of: Annotated[Literal["me", "server"] | None, typer.Option(help="Whose listening. Default: yours.")] = None,
    playlist: Annotated[
        str | None,
        typer.Option(help="A file, Spotify link or imported playlist, judged with the database; or one of FILE's."),
    ] = None,
    method: Annotated[
        Literal["company", "k-prototypes"], typer.Option(case_sensitive=False, help="How to find them.")
    ] = "company",
    clusters: Annotated[
        int | None, typer.Option("--clusters", "-k", min=1, max=50, help="For k-prototypes. Default: by the elbow.")
    ] = None,
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """The songs that stand out from your history, the server, a playlist or a file."""
    if of and file:
        raise UserError(uniques.CHOOSE_ONE)
    if clusters and method != "k-prototypes":
        raise UserError("--clusters belongs to --method k-prototypes.")
    how = uniques.OutlierOptions(OutlierMethod(method), clusters)

    async def find(app: App, ctx: RequestContext) -> tuple[str, Unique]:
        given = await song_lists.named(app, ctx, playlist) if playlist else None
        whose = "the server's" if of == "server" else "your"
        return given.name if given else f"{whose} listening", await uniques.find(app, ctx, of, given, count, how)

    if file:
        name, found = playlist or file.name, asyncio.run(uniques.of_file(file, playlist, count, how))
    else:
        name, found = run_as(member, find)
    if as_json:
        print_json(_unique_json(found))
    else:
        _print_unique(f"What stands out in {name}", found)
    if file and not found.entries:
        note("Give the file as --playlist to draw on what the database knows of its songs.")


def _unique_json(found: Unique) -> dict[str, object]:
    return {
        "compared": found.compared,
        "unique": unique_json(found.entries, theirs=found.of == "me"),
        "bad_data": [song_json(song) for song in found.bad_data],
        "yours_alone": played_json(found.theirs_alone or ()),
        "mainstream": found.mainstream and found.mainstream._asdict(),
    }


def _print_unique(title: str, found: Unique) -> None:
    if found.theirs_alone:
        print_played(words.ALONE, found.theirs_alone)
    if found.entries:
        rows = [
            (linked_title(e.song), e.song.artist, words.why_unique(e, theirs=found.of == "me")) for e in found.entries
        ]
        print_table(title, ["Song", "Artist", "Why"], rows)
    else:
        note(words.NOTHING_STANDS_OUT)
    if found.mainstream:
        note(words.how_mainstream(found.mainstream))
    note(words.compared(found))
    if found.bad_data:
        note(words.bad_data(found))
