"""The columns in which rows describe songs. The worker that reads a file imports this, so it imports only polars."""

from typing import Any

import polars as pl

DESCRIPTION = pl.Schema(
    {"artist": pl.String, "title": pl.String, "album": pl.String, "spotify_id": pl.String, "duration_ms": pl.Int64}
)
# What a described row may also carry. `cover` is "spotify:ID", "deezer:MD5" or "caa:RELEASE_MBID".
DETAILS: dict[str, Any] = {
    "artists": pl.List(pl.String),
    "album_artist": pl.String,
    "track_number": pl.Int64,
    "cover": pl.String,
    "year": pl.Int64,
}
AUDIO_FEATURES = (
    "danceability",
    "energy",
    "loudness",
    "speechiness",
    "acousticness",
    "instrumentalness",
    "liveness",
    "valence",
    "tempo",
)
FACTS: dict[str, Any] = {
    "genres": pl.List(pl.String),
    "year": pl.Int64,
    **dict.fromkeys(("popularity", *AUDIO_FEATURES), pl.Float64),
}
RANGES = {"year": (1000, 2100), "loudness": (-80, 10), "tempo": (1, 400)}  # the others are shares, from 0 to 1


def descriptions(rows: pl.DataFrame) -> pl.DataFrame:
    """Just the columns of `DESCRIPTION`, all present, with one way of saying that a value is unknown."""
    given = (pl.col(name) if name in rows.columns else pl.lit(None).alias(name) for name in DESCRIPTION)
    return (
        rows.select(given)
        .cast(DESCRIPTION)
        .with_columns(
            pl.col("album").fill_null(""),
            pl.when(pl.col("spotify_id") != "").then("spotify_id"),
            pl.when(pl.col("duration_ms") > 0).then("duration_ms"),
        )
    )


def possible(rows: pl.DataFrame) -> list[pl.Expr]:
    """The numeric facts that the rows have, with null for impossible values such as 0 bpm."""
    numeric = [name for name in FACTS if name in rows.columns and name != "genres"]
    return [pl.when(pl.col(name).is_between(*RANGES.get(name, (0, 1)))).then(name) for name in numeric]
