"""Invented listening with a known answer: scenes of songs that never mix, each with its own listeners."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

from recommender.data.catalog import SOUND

SCENES, SCENE_SIZE, ARTIST_SIZE = 3, 60, 5
START = datetime(2024, 3, 4, 18, tzinfo=UTC)
PLAY_COLUMNS = {
    "member": pl.Int64,
    "song": pl.Int64,
    "ended_at": pl.Datetime("us", "UTC"),
    "played_ms": pl.Int64,
    "skipped": pl.Boolean,
}


def scene_of(song):
    return song // SCENE_SIZE


def artist_of(song):
    return f"Artist {song // ARTIST_SIZE}"


def songs(ids=range(SCENES * SCENE_SIZE), described=False, **columns):
    """With `described`, each scene has a genre and a sound of its own."""
    ids = list(ids)
    frame = {"song": ids, "artist": [artist_of(song) for song in ids], "title": [f"Song {song}" for song in ids]}
    if described:
        level = scene_of(np.array(ids)) / SCENES + np.random.default_rng(0).random((len(SOUND), len(ids))) / 20
        frame |= dict(zip(SOUND, level, strict=True))
        frame |= {"loudness": -30 * frame["loudness"], "tempo": 60 + 120 * frame["tempo"]}
        frame["genres"] = [[f"genre {scene_of(song)}"] for song in ids]
    return pl.DataFrame(frame).with_columns(**{name: pl.lit(value) for name, value in columns.items()})


def session(member, played, start=START, skipped=()):
    """Plays of three minutes each, the first of which ends at `start`."""
    rows = [
        (member, int(song), start + timedelta(minutes=3 * step), 5_000 if song in skipped else 180_000, song in skipped)
        for step, song in enumerate(played)
    ]
    return pl.DataFrame(rows, PLAY_COLUMNS, orient="row")


def listening(members=9, days=8, seed=0):
    """Member m plays 12 songs a day from 40 of scene m % SCENES."""
    rng, sessions = np.random.default_rng(seed), []
    for member in range(members):
        own = member % SCENES * SCENE_SIZE + rng.permutation(SCENE_SIZE)[:40]
        sessions += [session(member, rng.permutation(own)[:12], START + timedelta(days=day)) for day in range(days)]
    return pl.concat(sessions)


def playlists(lists, **columns):
    rows = [(number, position, int(song)) for number, own in enumerate(lists) for position, song in enumerate(own)]
    frame = pl.DataFrame(rows, ["playlist", "position", "song"], orient="row")
    return frame.with_columns(**{name: pl.lit(value) for name, value in columns.items()})


def end_of(plays, member):
    return plays.filter(member=member)["ended_at"].max()


def ids(picks):
    return [pick.song for pick in picks]
