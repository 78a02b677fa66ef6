"""Whether lists follow simulated members with known preferences, through the bot's own functions and log.

Usage: python -m benchmarks.learning
Each day, each member asks for ten discoveries and plays each with a fixed chance. Each has a twin with the same chances
who always asks for the default adventure, 3.
"""

import asyncio
import random
import tempfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl

from benchmarks.measuring import size
from bot.app import open_app
from bot.clock import to_ms
from bot.history.ingest import ingest
from bot.history.sql import origins
from bot.members import consent, context
from bot.outcomes import records
from bot.recommend import recommending
from bot.settings import Settings

# The chances of playing a song by a new artist, and by a known one.
CHANCES = {"explorer": (0.6, 0.1), "even": (0.3, 0.3), "loyalist": (0.05, 0.5)}
ARTISTS, SONGS_EACH, GUILD = size(200, 60), 15, 1
DAYS, LAST_DAYS = size(21, 3), 7


class Simulation:
    def __init__(self):
        self.now, self.rng, self.known = datetime(2026, 3, 1, 12, tzinfo=UTC), random.Random(0), defaultdict(set)

    async def play(self, app, member, songs, start):
        rows = [(*song, to_ms(start + timedelta(minutes=3 * step)), False) for step, song in enumerate(songs, 1)]
        plays = pl.DataFrame(rows, ["artist", "title", "ended_ms", "skipped"], orient="row")
        async with app.db.write() as conn:
            origin = await origins.create(conn, member, "demo", "Invented listening", self.now)
            await ingest(conn, plays.with_columns(origin=pl.lit(origin)))
        self.known[member].update(artist for artist, _ in songs)

    async def join(self, app, member, artists, songs_each):
        await consent.start(app, member, GUILD)
        songs = [(f"Band {artist}", f"Song {artist} {n}") for artist in range(artists) for n in range(songs_each)]
        await self.play(app, member, self.rng.sample(songs, len(songs)), self.now - timedelta(days=30))

    async def day(self, app, member, chances, adventure):
        """Returns how many songs were offered, how many were by new artists, and how many were played."""
        found = await recommending.discover(app, await context.on_discord(app, member, GUILD), 10, adventure)
        offered = [(each.song.artist, each.song.title) for each in found.suggestions]
        known = self.known[member].copy()
        played = [song for song in offered if self.rng.random() < chances[song[0] in known]]
        await self.play(app, member, [("Band 0", "Song 0 0"), *played], self.now)
        return len(offered), sum(artist not in known for artist, _ in offered), len(played)

    async def run(self, folder):
        settings = Settings(data_dir=folder, database_url=None, offline=True)
        people = dict(enumerate(((name, fixed) for name in CHANCES for fixed in (None, 3)), 10))
        days = defaultdict(list)
        async with open_app(settings, lambda: self.now) as app:
            for member in range(1, 4):  # others on the server, whose listening supplies the candidates
                await self.join(app, member, ARTISTS, SONGS_EACH)
            for member in people:
                await self.join(app, member, 30, 3)
            for _ in range(DAYS):
                for member, (name, fixed) in people.items():
                    days[member].append(await self.day(app, member, CHANCES[name], fixed))
                self.now += timedelta(days=1)
            for member, (name, fixed) in people.items():
                offered, new, played = map(sum, zip(*days[member][-LAST_DAYS:], strict=True))
                learned = (await records.of_member(app, await context.on_discord(app, member, GUILD))).adventure
                how = "fixed at 3" if fixed else f"learned {learned}"
                print(f"{name}, {how}: of the last {offered} songs, {new} were by new artists and {played} were played")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(Simulation().run(Path(temporary)))
