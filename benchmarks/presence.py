"""How fast presence events are absorbed, against a discord.py client whose handler does nothing.

Both clients get the same gateway frames, decoded and parsed by discord.py. Auxcord's time runs until the last play is
on disk. Times are CPU time. Usage: python -m benchmarks.presence
"""

import asyncio
import json
import random
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import discord

from benchmarks.measuring import size
from bot.app import open_app
from bot.chat.client import INTENTS, Auxcord
from bot.clock import to_ms
from bot.history.presence.recorder import FLUSH_EVERY_S
from bot.members.sql import members
from bot.settings import Settings
from tests.support.listeners import play_count
from tests.support.server import presence, spotify_status

PEOPLE, SONGS, ROUNDS = size(5_000, 10), 20_000, size(12, 3)
START = datetime(2026, 6, 1, tzinfo=UTC)
MIXES = {  # shared servers, share of people opted in, share of events that change the song
    "typical: 2 shared servers, half opted in, half the events change the song": (2, 0.5, 0.5),
    "worst: 1 server, all opted in, every event ends a play": (1, 1.0, 1.0),
}


class Idle(discord.AutoShardedClient):
    async def on_raw_presence_update(self, event):
        pass


def traffic(servers, changing):
    """Rounds of frames, 200 s apart, in which everyone's presence changes once."""
    rng, statuses = random.Random(0), {}
    for number in range(ROUNDS):
        now, frames = START + timedelta(seconds=200 * number), []
        for person in range(1, PEOPLE + 1):
            if person not in statuses or rng.random() < changing:
                song = int(SONGS * rng.random() ** 3)
                statuses[person] = spotify_status(f"Artist {song // 10}", f"Song {song}", to_ms(now))
            frames += [json.dumps(presence(guild, person, statuses[person])) for guild in range(1, servers + 1)]
        yield now, frames


def join_servers(client, servers):
    users = [{"id": str(n), "username": f"u{n}", "discriminator": "0", "avatar": None} for n in range(1, PEOPLE + 1)]
    for guild in range(1, servers + 1):
        people = [{"user": user, "roles": [], "flags": 0} for user in users]
        client._connection._add_guild_from_data({"id": str(guild), "members": people, "member_count": PEOPLE})


async def feed(client, rounds, set_time=lambda now: None):
    for now, frames in rounds:
        set_time(now)
        for frame in frames:
            client._connection.parse_presence_update(json.loads(frame))
            await asyncio.sleep(0)  # as between two reads of the socket
    await asyncio.sleep(0)


async def time_idle(rounds, servers):
    async with Idle(intents=INTENTS, enable_raw_presences=True) as client:
        join_servers(client, servers)
        started = time.process_time()
        await feed(client, rounds)
        return time.process_time() - started


async def time_auxcord(rounds, servers, opted_in):
    times = [START]
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None, offline=True)
        async with open_app(settings, lambda: times[-1]) as app, Auxcord(app) as bot:
            join_servers(bot, servers)
            bot.live_shards.add(0)
            async with app.db.write() as conn:
                for person in range(1, int(PEOPLE * opted_in) + 1):
                    await members.ensure(conn, person)
                    await members.show(conn, person, 1)

            started = time.process_time()
            feeding = asyncio.create_task(feed(bot, rounds, times.append))
            while not feeding.done() or bot.recorder.backlog:
                await asyncio.wait([feeding], timeout=FLUSH_EVERY_S)
                await bot.recorder.flush()
            elapsed = time.process_time() - started
            return elapsed, await play_count(app.db)


async def main():
    for name, (servers, opted_in, changing) in MIXES.items():
        rounds = list(traffic(servers, changing))
        events = sum(len(frames) for _, frames in rounds)
        idle = await time_idle(rounds, servers)
        ours, plays = await time_auxcord(rounds, servers, opted_in)
        assert plays
        print(f"{name}\n  {events:,} events, {plays:,} plays stored")
        print(f"  do-nothing client {events / idle:,.0f}/s, Auxcord {events / ours:,.0f}/s, ratio {idle / ours:.2f}")


if __name__ == "__main__":
    asyncio.run(main())
