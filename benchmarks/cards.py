"""Cards and pictures for a member with 300,000 plays over ten years, among four friends, with every cover cached.

Each figure is the median CPU time of all threads, from a slash command's event to its answer on a loopback Discord.
Usage: python -m benchmarks.cards --help
"""

import argparse
import asyncio
import io
import os
import tempfile
import time
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from PIL import Image
from sqlalchemy import select

from benchmarks import crowd
from benchmarks.measuring import size
from benchmarks.scratch import stored_in
from bot.app import open_app
from bot.catalog import world
from bot.catalog.sql import facts
from bot.chat.client import Auxcord
from bot.chat.connection import log_in
from bot.clock import DAY_MS, to_ms
from bot.covers import cache, fetching
from bot.db.tables import music
from bot.gifts import giving
from bot.history.ingest import ingest
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members import consent, context
from bot.members.sql import opinions
from bot.recommend import releases
from bot.settings import Settings
from bot.stats import listening
from bot.stats.listening import Ranked
from bot.stats.periods import ALL_TIME, MONTH, YEAR
from tests.support.gateway import loopback_discord
from tests.support.server import spotify_status

MEMBER, FRIEND, GUILD = 1, 2, crowd.EVERYONE
PLAYS = {MEMBER: size(300_000, 2_000)} | dict.fromkeys(range(FRIEND, FRIEND + 4), size(10_000, 200))
SONGS, DAYS, ROUNDS = size(30_000, 600), 3_650, size(3, 1)
PERIODS = MONTH, YEAR, ALL_TIME
ARTIST, TITLE, SPOTIFY_ID = crowd.describe(0)  # the most played

BY_PERIOD = [
    *(("top", {"of": of.value}) for of in Ranked),
    ("top", {"who": "server"}),
    ("recap", {}),
    ("chart", {"size": 10}),
]
OTHERS = [
    ("now", {}),
    ("artist", {"artist": ARTIST}),
    ("whoknows", {"artist": ARTIST}),
    ("whoknows", {"album": f"{ARTIST} Collected"}),
    ("whoknows", {"genre": "rock"}),
    ("crowns", {}),
    ("rediscover", {}),
    ("digest", {}),
]


async def populate(app):
    named = pl.DataFrame(map(crowd.describe, range(SONGS)), ["artist", "title", "spotify_id"], orient="row")
    for member, count in PLAYS.items():
        rng = np.random.default_rng(member)
        heard, skipped = (SONGS * rng.random(count) ** 4).astype(int), rng.random(count) < 0.2
        rows = named[heard].with_columns(
            album=pl.col("artist") + " Collected",
            ended_ms=to_ms(app.clock()) - np.arange(count, 0, -1) * (DAYS * DAY_MS // count),
            played_ms=np.where(skipped, 15_000, crowd.SONG_MS),
            skipped=skipped,
        )
        await consent.start(app, member, GUILD)
        async with app.db.write() as conn:
            origin = await origins.create(conn, member, Source.SPOTIFY_EXTENDED, "Invented listening", app.clock())
            for part in rows.iter_slices(20_000):
                await ingest(conn, part.with_columns(origin=origin))
    await describe(app)


async def describe(app):
    """Three genres for every song, and an artist whom the member has blocked."""
    async with app.db.write() as conn:
        ids = list(await conn.scalars(select(music.songs.c.id)))
        genres = [["rock" if song % 3 else "pop", crowd.word(song % 40), crowd.word(40 + song % 300)] for song in ids]
        await facts.describe(conn, pl.DataFrame({"song": ids, "genres": genres}))
        await opinions.block_artist(conn, MEMBER, crowd.describe(100)[0])


def invented_cover():
    picture = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(256, size=(60, 60, 3), dtype="u1")).resize((500, 500)).save(
        picture, "JPEG"
    )
    return cache.shrunk(picture.getvalue())


@asynccontextmanager
async def connected_bot(folder):
    async with loopback_discord({GUILD: PLAYS}) as server:
        os.environ.update(server.environment | stored_in(folder), AUXCORD_OFFLINE="1")
        is_new = not (folder / "auxcord.db").exists()
        async with open_app(Settings.load(), serving=True) as app, Auxcord(app) as bot:
            if is_new:
                await populate(app)
            bot.cooldowns.allows = lambda interaction: True
            await asyncio.gather(app.models.taste.refresh(), app.models.names.refresh())
            await log_in(bot)
            connection = asyncio.create_task(bot.connect())
            await bot.wait_until_ready()
            yield server, bot
            connection.cancel()


async def timed(work):
    """In milliseconds, after one untimed round."""
    seconds = []
    for _ in range(1 + ROUNDS):
        start = time.process_time()
        await work()
        seconds.append(time.process_time() - start)
    return f"{np.median(seconds[1:]) * 1000:,.0f}"


def name_of(command, options):
    chosen = (f" {name}" if ARTIST in str(value) else f" {name}: {value}" for name, value in options.items())
    return f"`/{command}{''.join(chosen)}`".replace("/artist artist", "/artist")


async def measure(server, bot):
    app, cover = bot.app, invented_cover()
    ctx = await context.on_discord(app, MEMBER, GUILD)
    for period in PERIODS:
        top = await listening.top(app, ctx, Ranked.ALBUMS, period, 100)
        cache.write(app.settings.data_dir, {fetching.cache_key(album): cover for album, _ in top.entries}, 10**9)

    async def run(command, options):
        exchange = await server.run(GUILD, MEMBER, command, **options)
        assert exchange.messages[-1].get("embeds") and "Nothing is playing" not in exchange.text, exchange.text

    async def choose_artists():
        async with world.fetching(app) as fetcher:
            await releases.listed(fetcher, ctx, [MEMBER], app.clock().date(), releases.DEFAULT_DAYS, releases.ARTISTS)

    async def paste():
        sheet = Image.new("RGB", (10 * cache.SIDE, 10 * cache.SIDE))
        for place in range(100):
            sheet.paste(Image.open(io.BytesIO(cover)), (place % 10 * cache.SIDE, place // 10 * cache.SIDE))

    print("| ms | Past month | Past year | All time |\n|---|--:|--:|--:|")
    for command, options in BY_PERIOD:
        times = [await timed(partial(run, command, options | {"period": period.name})) for period in PERIODS]
        print(f"| {name_of(command, options)} | {' | '.join(times)} |", flush=True)
    await server.show(GUILD, MEMBER, spotify_status(ARTIST, TITLE, to_ms(app.clock()), sync_id=SPOTIFY_ID))
    await asyncio.sleep(0.5)
    await bot.recorder.flush()
    others = {name_of(*each): partial(run, *each) for each in OTHERS} | {
        "`/gift`, choosing the songs": partial(giving.ideas, app, ctx, FRIEND, 8),
        "`/releases`, without the look-ups": choose_artists,
        "Pillow decoding and pasting 100 covers": paste,
    }
    for name, work in others.items():
        print(f"| {name} | | | {await timed(work)} |", flush=True)


async def main(folder):
    async with connected_bot(folder) as (server, bot):
        await measure(server, bot)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the plays and models for the next run")
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args().keep or Path(scratch)))
