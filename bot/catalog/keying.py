"""The keys of described songs, worked out a column at a time. No SQL."""

import polars as pl

from bot.catalog import names
from bot.catalog.columns import DETAILS

KEYS = pl.Schema(
    {
        **dict.fromkeys(("credit", "first_artist", "title_key"), pl.String),
        **dict.fromkeys(("key", "stem", "album_key"), pl.Int64),
        "is_various": pl.Boolean,
    }
)


def with_keys(described: pl.DataFrame) -> pl.DataFrame:
    """Adds the columns of `KEYS`, as `Alias` has them, and any missing `DETAILS`. `artists` must be one text."""
    absent = (pl.lit(None, kind).alias(name) for name, kind in DETAILS.items() if name not in described.columns)
    rows = described.with_columns(absent)
    artists, albums = rows["artist"].to_list(), rows["album"].to_list()
    credits = list(map(_credit, artists, rows["artists"].to_list()))
    whole = [credit or artist for credit, artist in zip(credits, artists, strict=True)]
    firsts = [names.listed(credit)[0] for credit in whole]
    title_keys = list(map(names.title_key, rows["title"].to_list()))
    keys = {
        "credit": credits,
        "first_artist": firsts,
        "title_key": title_keys,
        "key": list(map(names.song_key, firsts, title_keys)),
        "stem": list(map(names.stem, firsts, title_keys)),
        "album_key": [
            names.album_key(album_artist or first, album) if album else None
            for album_artist, first, album in zip(rows["album_artist"].to_list(), firsts, albums, strict=True)
        ],
        "is_various": list(map(names.is_various, whole)),
    }
    return rows.hstack(pl.DataFrame(keys, KEYS))


def _credit(artist: str, artists: str | None) -> str | None:
    return artists if artists and names.listed(artists) != names.listed(artist) else None
