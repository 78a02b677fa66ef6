"""What the crowd sends to a running bot, at a fixed rate however slowly it answers: statuses, commands and listens."""

import asyncio
import functools
import itertools
import random
import time

import numpy as np

from benchmarks import crowd
from bot.clock import to_ms, wall_clock
from tests.support.scrobblers import listen_of
from tests.support.server import spotify_status

NATURAL_RATE = 100 / 86_400  # songs a second from one member: five and a half hours of listening a day
COMMANDS = ("recommend", "recommend", "discover", "now", "recent", "top")


async def ticks(rate, seconds):
    began = time.monotonic()
    for number in range(int(rate * seconds)):
        await asyncio.sleep(max(0, began + number / rate - time.monotonic()))
        yield number


@functools.cache
def rotation(member):
    """The member's favourite songs, over and over."""
    return itertools.cycle(dict.fromkeys(crowd.listening(member, 100).tolist()))


async def send_presence(discord, people, rate, seconds):
    """Each member in turn starts another song, which both of their servers report. Returns each (member, start)."""
    sent = []
    async for number in ticks(rate, seconds):
        member, start = people[number % len(people)], to_ms(wall_clock())
        artist, title, spotify_id = crowd.describe(next(rotation(member)))
        status = spotify_status(artist, title, start, sync_id=spotify_id)
        for server in crowd.servers_of(member):
            await discord.show(server, member, status)
        sent.append((member, start))
    return sent


async def send_commands(discord, people, rate, seconds):
    """Returns the exchanges, which may not be answered yet. A server that no bot is connected to sends none."""
    rng, sent = random.Random(0), []
    async for _ in ticks(rate, seconds):
        member = rng.choice(people)
        if discord.has_bot(server := rng.choice(crowd.servers_of(member))):
            sent.append(await discord.send(server, member, rng.choice(COMMANDS)))
    return sent


def offline_queues(people):
    """(member, listen) without end. Members take turns, each with songs that they heard over a year ago."""
    long_ago = int(time.time()) - 86_400 * 400
    queues = {member: itertools.cycle(crowd.listening(member).tolist()) for member in people}
    for turn in itertools.count():
        for member, songs in queues.items():
            artist, title, _ = crowd.describe(next(songs))
            yield member, listen_of(title, long_ago + 300 * turn, artist, duration_ms=crowd.SONG_MS)


async def send_listens(submit, listens, rate, seconds):
    """Call `submit(member, listen)` for each of `listens` in turn. Returns what the calls gave."""
    return await asyncio.gather(*[asyncio.create_task(submit(*next(listens))) async for _ in ticks(rate, seconds)])


def spread(seconds):
    return "median {:,.0f} ms, 99% {:,.0f}, slowest {:,.0f}".format(*1000 * np.percentile(seconds, (50, 99, 100)))


def waits(answers):
    """The seconds until each command reached each stage."""
    stages = "acknowledged", "answered"
    return {stage: [getattr(answer, f"{stage}_at") - answer.sent_at for answer in answers] for stage in stages}


def print_waits(answers):
    for stage, seconds in waits(answers).items():
        print(f"  {stage}: {spread(seconds)}")
