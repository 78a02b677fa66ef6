"""Reads or invents the plays and the playlists. Each comes as its rows with song ids, and its songs in id order."""

from datetime import UTC, datetime

import numpy as np
import polars as pl

from benchmarks.measuring import number_songs

ORDER = {"plays": ["ended_at"], "playlists": ["playlist", "position"]}
FACTS = ("catalog.parquet", "artist_genres.parquet")
SESSION_GAP = pl.duration(minutes=30)


def read(folder, table):
    facts = [folder / name for name in FACTS if (folder / name).exists()]
    rows = pl.read_parquet(folder / f"{table}.parquet")
    if table == "playlists":
        rows = rows.join(pl.read_parquet(folder / "playlist_names.parquet"), on="playlist", how="left")
    return _numbered(rows, table, facts)


def invent(table):
    """120 lists of 40 songs, each from one of six overlapping scenes. As plays, each list is one session."""
    rng, step = np.random.default_rng(0), np.arange(120 * 40)
    playlist, position = divmod(step, 40)
    song = playlist % 6 * 60 + (300 * rng.random(len(step)) ** 2).astype(int)
    rows = pl.DataFrame({"playlist": playlist, "position": position, "artist": song // 5, "title": song})
    rows = rows.cast({"artist": pl.String, "title": pl.String})
    rows = rows.with_columns(name=pl.format("scene{}", pl.col("playlist") % 6))
    if table == "plays":
        rows = rows.select(
            "artist",
            "title",
            member=pl.col("playlist") % 6,
            ended_at=datetime(2026, 1, 1, tzinfo=UTC) + pl.duration(days="playlist", minutes=3 * pl.col("position")),
            played_ms=180_000,
            skipped=pl.Series(rng.random(len(step)) < 0.1 + 0.6 * (song % 4 == 0)),
        )
    return _numbered(rows, table)


def _numbered(rows, table, facts=()):
    """Ids follow the rows' order, so the songs heard by any moment are the first rows of `songs`."""
    rows, songs = number_songs(rows.sort(ORDER[table], maintain_order=True), facts)
    rows = rows.select(pl.exclude("artist", "title")).cast({"song": pl.Int64})
    if "genres" not in songs.columns:
        songs = songs.with_columns(genres=pl.lit(None, pl.List(pl.String)))
    return _with_sessions(rows) if table == "plays" else rows, songs


def _with_sessions(plays):
    """Adds each play's `row`, its member's `previous` row, its `session`, its `step` in that, and `kept`."""
    plays = plays.with_columns(
        row=pl.int_range(pl.len()),
        started_at=pl.col("ended_at") - pl.duration(milliseconds=pl.col("played_ms").fill_null(0)),
        kept=~pl.col("skipped").fill_null(False),
    )
    opens = (pl.col("started_at") - pl.col("ended_at").shift() > SESSION_GAP).fill_null(True)
    return plays.with_columns(
        previous=pl.col("row").shift().over("member"),
        session=pl.when(opens).then("row").forward_fill().over("member"),
    ).with_columns(step=pl.int_range(pl.len()).over("session"))


def artist_numbers(songs):
    """For each song id, a number that its artist's songs share."""
    return songs["artist"].rank("dense").to_numpy()
