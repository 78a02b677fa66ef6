"""One playlist out of a file, chosen by name. It runs in the worker that reads the file."""

import polars as pl

from bot.errors import UserError
from bot.history.files.parts import File
from bot.history.files.reading import read_songs

MOST_SONGS = 10_000  # as on Spotify


def from_file(file: File, playlist: str | None = None) -> tuple[str, pl.DataFrame]:
    """The name and rows of the file's one playlist, or of the one called `playlist`."""
    rows = read_songs(file)
    headings = rows.select("playlist", pl.col("playlist_name").fill_null(file.name))
    names = dict(headings.unique(maintain_order=True).rows())
    chosen = next(iter(names)) if len(names) == 1 else called(playlist or "", names)
    if chosen is None:
        examples = ", ".join(list(names.values())[:10])
        raise UserError(f"{file.name} holds {len(names):,} playlists. Name one as the playlist, such as: {examples}.")
    return names[chosen], within_limit(rows.filter(playlist=chosen).drop("playlist", "playlist_name"))


def within_limit(rows: pl.DataFrame) -> pl.DataFrame:
    if rows.height > MOST_SONGS:
        raise UserError(f"That playlist has {rows.height:,} songs, and the limit is {MOST_SONGS:,}.")
    return rows


def called(text: str, names: dict[int, str]) -> int | None:
    """The newest playlist with that very name, or else the only one whose name holds it."""
    same = [id_ for id_, name in names.items() if plain(name) == plain(text)]
    holding = [id_ for id_, name in names.items() if plain(text) in plain(name)]
    return max(same) if same else holding[0] if len(holding) == 1 else None


def plain(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split())
