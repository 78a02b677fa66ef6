"""How group mixes, /match and /whoknows grow with a server, on invented listening.

Usage: python -m benchmarks.groups [--database]
With --database it also stores the ten million plays to time /whoknows, which takes a few minutes.
"""

import asyncio
import sys
import tempfile
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measuring import size
from bot.db import bulk
from bot.db.opening import open_database
from bot.db.tables import members, music
from bot.settings import Settings
from bot.stats.sql import listeners
from recommender import Options, Recommender

NOW = datetime(2026, 6, 1, tzinfo=UTC)
YEAR_MS = 365 * 86_400_000
SONGS, SONGS_PER_ARTIST, OWN_SONGS = size(300_000, 1_500), 15, size(2_000, 50)
FITTED_MEMBERS = 5  # the rest arrive by `update`, since the fit is not what is timed
CATALOG = pl.select(song=pl.int_range(1, SONGS + 1)).with_columns(
    artist=pl.format("artist {}", pl.col("song") // SONGS_PER_ARTIST), title=pl.format("song {}", "song")
)


def invent_plays(people, each):
    """Fame and each member's favour both fall off as a power. A quarter of plays are skips."""
    rng, count = np.random.default_rng(0), people * each
    libraries = (SONGS * rng.random((people, OWN_SONGS)) ** 3).astype(int) + 1
    member = np.repeat(np.arange(people), each)
    ended_ms = int(NOW.timestamp() * 1000) - np.sort(rng.integers(YEAR_MS, size=(people, each)))[:, ::-1].ravel()
    song = libraries[member, (OWN_SONGS * rng.random(count) ** 3).astype(int)]
    plays = pl.DataFrame(
        {"member": member + 1, "song": song, "ended_ms": ended_ms, "skipped": rng.random(count) < 0.25}
    )
    return plays.with_columns(ended_at=pl.col("ended_ms").cast(pl.Datetime("ms", "UTC")))


def cpu_ms(call):
    """The median of five."""
    times = []
    for _ in range(5):
        started = time.process_time()
        call()
        times.append(time.process_time() - started)
    return 1000 * np.median(times)


def model_of(plays):
    fitted = pl.col("member") <= FITTED_MEMBERS
    model = Recommender.fit(CATALOG, plays=plays.filter(fitted))
    model.update(plays=plays.filter(~fitted))
    return model


def time_model(plays, sizes):
    model = model_of(plays)
    everyone = range(1, max(sizes) + 1)
    options = Options(audience=frozenset(everyone), artist_cap=2, one_version=True)
    print(f"{len(everyone):,} members, {plays.height:,} plays")
    for fresh in (False, True):
        costs = [cpu_ms(partial(model.for_group, everyone[:people], NOW, 25, options, fresh=fresh)) for people in sizes]
        figures = [f"{n:,}: {cost:.0f} ms ({cost / costs[0]:.1f}x)" for n, cost in zip(sizes, costs, strict=True)]
        print(f"  {'fresh mix' if fresh else 'mix'} for", "; ".join(figures))
    print(f"  match {cpu_ms(partial(model.neighbours, 1, everyone, NOW, 5, options)):.0f} ms")


async def time_whoknows(plays):
    everyone = plays["member"].unique()
    with tempfile.TemporaryDirectory() as folder:
        db = await open_database(Settings(data_dir=Path(folder), database_url=None, offline=True))
        async with db.write() as conn:
            await bulk.append(conn, members.members, pl.DataFrame({"id": everyone, "paused": False}))
            songs = CATALOG.with_columns(id="song", artist=pl.col("artist").rank("dense"), public=False, revision=0)
            await bulk.append(conn, music.songs, songs)
            for part in plays.with_columns(source=pl.lit("demo")).iter_slices(200_000):
                await bulk.append(conn, music.plays, part)
            credited = plays.select("song", "member").unique().join(songs.select("song", "artist"), on="song")
            await bulk.append(conn, music.credits, credited.with_columns(position=0))
        async with db.read() as conn:
            for artist in (1, 100):
                started = time.process_time()
                found = await listeners.of_artist(conn, everyone.to_list(), artist)
                cost = 1000 * (time.process_time() - started)
                print(f"  whoknows, {len(found):,} listeners and {sum(found.values()):,} plays: {cost:.0f} ms")
        await db.close()


if __name__ == "__main__":
    time_model(invent_plays(size(200, 8), size(20_000, 100)), (4, size(200, 8)))
    large = invent_plays(size(10_000, 10), size(1_000, 50))
    time_model(large, size((4, 200, 10_000), (4, 10)))
    if size("--database" in sys.argv, True):
        asyncio.run(time_whoknows(large))
