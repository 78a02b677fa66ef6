"""auxcord catalog: the operator's public music, and corrections to songs."""

from pathlib import Path
from typing import Annotated

import typer

from bot.catalog import correcting
from bot.catalog.correcting import SongAliases
from bot.catalog.search import reference
from bot.catalog.sql.corrections import Spelling
from bot.cli import imports
from bot.cli.enrich import enrich
from bot.cli.options import JsonOption
from bot.cli.output import print_json, print_table
from bot.cli.running import run
from bot.cli.songs import song_json
from recommender.names import song_key

commands = typer.Typer()
catalog = typer.Typer(help="Music that informs everyone's answers, and corrections to songs.", no_args_is_help=True)
commands.add_typer(catalog, name="catalog")
catalog.command()(enrich)

SongArgument = Annotated[str, typer.Argument(help='"Artist - Title", a Spotify link, or song#123.')]


@catalog.command("import")
def import_(files: list[Path], as_json: JsonOption = False) -> None:
    """Add tables of audio features or artists' genres (CSV or Parquet), or public playlists such as MPD slices."""
    imports.import_files(None, files, as_json)


@catalog.command("list")
def list_(as_json: JsonOption = False) -> None:
    """The files in the catalog."""
    imports.list_imports(None, as_json)


@catalog.command()
def undo(
    number: Annotated[int, typer.Argument(help="From `auxcord catalog list`.")], as_json: JsonOption = False
) -> None:
    """Remove what one file brought to the catalog."""
    imports.undo_import(None, number, as_json)


@catalog.command()
def show(song: SongArgument, as_json: JsonOption = False) -> None:
    """Every spelling, album and Spotify id that counts as one song."""
    _print(run(correcting.look_up, song), as_json)


@catalog.command()
def merge(song: SongArgument, into: SongArgument, as_json: JsonOption = False) -> None:
    """Make the first song part of the second, in later imports too."""
    _print(run(correcting.merge, song, into), as_json)


@catalog.command()
def split(
    song: SongArgument,
    spellings: Annotated[list[int], typer.Argument(help="Numbers from `auxcord catalog show`.")],
    as_json: JsonOption = False,
) -> None:
    """Make a new song of some spellings, with their plays, in later imports too."""
    _print(run(correcting.split, song, spellings), as_json)


@catalog.command()
def rename(
    song: SongArgument,
    spelling: Annotated[int, typer.Argument(help="A number from `auxcord catalog show`.")],
    as_json: JsonOption = False,
) -> None:
    """Show a song under another of its spellings, in later imports too."""
    _print(run(correcting.rename, song, spelling), as_json)


def _print(entry: SongAliases, as_json: bool) -> None:
    song = entry.song
    if as_json:
        print_json(song_json(song) | {"spellings": [*map(_spelling_json, entry.spellings)]})
        return
    listed = [(spelling.first, spelling.plays) for spelling in entry.spellings]
    rows = [(one.id, one.artist, one.title, one.album, one.spotify_id or "", n) for one, n in listed]
    columns = ["Spelling", "Artist", "Title", "Album", "Spotify id", "Plays"]
    print_table(f"{reference(song)}: {song.artist} - {song.title}", columns, rows)


def _spelling_json(spelling: Spelling) -> dict[str, object]:
    alias = spelling.first
    described = {name: getattr(alias, name) for name in ("artist", "title", "album", "spotify_id", "duration_ms")}
    key = song_key(alias.artist, alias.title)
    return {"id": alias.id, "song": alias.song, "key": key, **described, "plays": spelling.plays}
