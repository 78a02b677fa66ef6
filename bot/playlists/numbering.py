"""Gives every song of a given list an id for the recommender, whether or not the song is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from bot.catalog.sql.songs import UNSTORED, Song, first_artist
from recommender.names import song_key


@dataclass(frozen=True)
class Numbered:
    """Songs that are not stored have negative ids here, and keep `UNSTORED` as their own."""

    order: list[int]  # the id of each entry, repeats included
    songs: dict[int, Song]
    rows: pl.DataFrame  # one for each of `songs`

    @classmethod
    def of(
        cls,
        rows: pl.DataFrame,
        listed: Sequence[Song] | None = None,
        blocked: Callable[[int, str], bool] = lambda _song, _artist: False,
    ) -> Self:
        """`listed` has the song of each row. Without it, none is taken to be stored."""
        if listed is None:
            described = rows.select("artist", "title", "spotify_id").iter_rows()
            listed = [Song(UNSTORED, first_artist(artist), title, link) for artist, title, link in described]
        spare: dict[str, int] = {}
        order, songs, first_rows = [], {}, []
        for row, song in enumerate(listed):
            if not blocked(song.id, song.artist):
                number = song.id or spare.setdefault(song_key(song.artist, song.title), -1 - len(spare))
                order.append(number)
                if number not in songs:
                    songs[number] = song
                    first_rows.append(row)
        names = [(number, song.artist, song.title) for number, song in songs.items()]
        named = pl.DataFrame(names, {"song": pl.Int64, "artist": pl.String, "title": pl.String}, orient="row")
        return cls(order, songs, rows[first_rows].with_columns(named))
