"""Cards and pictures for one member with 300,000 plays over ten years, with every cover cached.

Usage: python -m benchmarks.cards
"""

import asyncio
import io
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from PIL import Image

from benchmarks import crowd
from benchmarks.measuring import size
from bot import charts
from bot.app import open_app
from bot.clock import DAY_MS, to_ms
from bot.covers import cache, fetching
from bot.history.ingest import ingest
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members import consent, context
from bot.settings import Settings
from bot.stats import artist_pages, listening, pictures, recaps, who_knows
from bot.stats.listening import Ranked
from bot.stats.periods import ALL_TIME, MONTH, YEAR

PLAYS, SONGS, DAYS, ROUNDS = size(300_000, 1_000), 30_000, 3_650, size(3, 1)
MEMBER, GUILD = 1, 1


async def populate(app):
    rng = np.random.default_rng(0)
    heard, skipped = (SONGS * rng.random(PLAYS) ** 4).astype(int), rng.random(PLAYS) < 0.2
    named = pl.DataFrame(map(crowd.describe, range(SONGS)), ["artist", "title", "spotify_id"], orient="row")
    rows = named[heard].with_columns(
        album=pl.col("artist") + " Collected",
        ended_ms=to_ms(app.clock()) - np.arange(PLAYS, 0, -1) * (DAYS * DAY_MS // PLAYS),
        played_ms=np.where(skipped, 15_000, crowd.SONG_MS),
        skipped=skipped,
    )
    await consent.start(app, MEMBER, GUILD)
    async with app.db.write() as conn:
        origin = await origins.create(conn, MEMBER, Source.SPOTIFY_EXTENDED, "Invented listening", app.clock())
        for part in rows.iter_slices(20_000):
            await ingest(conn, part.with_columns(origin=origin))
    return await context.on_discord(app, MEMBER, GUILD)


def invented_cover():
    picture = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(256, size=(60, 60, 3), dtype="u1")).resize((500, 500)).save(
        picture, "JPEG"
    )
    return cache.shrunk(picture.getvalue())


async def timed(name, work):
    """Prints the median CPU time of all threads, after one untimed round."""
    seconds = []
    for _ in range(1 + ROUNDS):
        start = time.process_time()
        await work()
        seconds.append(time.process_time() - start)
    print(f"{name}: {np.median(seconds[1:]) * 1000:,.0f} ms", flush=True)


async def measure(app):
    ctx, cover, (artist, _, _) = await populate(app), invented_cover(), crowd.describe(0)
    for period in (MONTH, YEAR, ALL_TIME):
        top = await listening.top(app, ctx, Ranked.ALBUMS, period, 100)
        cache.write(app.settings.data_dir, {fetching.cache_key(album): cover for album, _ in top.entries}, 10**9)

        async def recap(period=period):
            poster = await pictures.poster(app, "Somebody", await recaps.recap(app, ctx, period))
            await charts.picture(app, ctx, charts.recap, poster)

        async def collage(period=period):
            tiles = await pictures.tiles(app, await listening.top(app, ctx, Ranked.ALBUMS, period, 100))
            await charts.picture(app, ctx, charts.collage, pictures.Collage("Somebody", tiles))

        for of in Ranked:
            await timed(
                f"top {of}, {period.name}", lambda of=of, period=period: listening.top(app, ctx, of, period, 10)
            )
        await timed(f"recap picture, {period.name}", recap)
        await timed(f"10×10 collage, {period.name}", collage)

    async def paste():
        sheet = Image.new("RGB", (10 * cache.SIDE, 10 * cache.SIDE))
        for place in range(100):
            sheet.paste(Image.open(io.BytesIO(cover)), (place % 10 * cache.SIDE, place // 10 * cache.SIDE))

    await timed("Pillow decoding and pasting 100 covers", paste)
    await timed("artist, the most played", lambda: artist_pages.page(app, ctx, artist))
    await timed("whoknows, artist", lambda: who_knows.fans(app, ctx, artist))
    await timed("whoknows, album", lambda: who_knows.fans(app, ctx, album=f"{artist} Collected"))


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with open_app(Settings(data_dir=Path(folder), database_url=None, offline=True)) as app:
            await measure(app)


if __name__ == "__main__":
    asyncio.run(main())
