"""What linked histories cost the event loop, against loopback stand-ins with no pause between calls.

Times are CPU time of the loop's thread, except the doctor's. Usage: python -m benchmarks.services
"""

import asyncio
import os
import random
import tempfile
import time

from benchmarks.measuring import size
from benchmarks.scratch import stored_in
from bot.app import open_app
from bot.history.accounts import linking, sync
from bot.history.sources import Source
from bot.members import context
from bot.ops import doctor
from bot.settings import Settings
from tests.support.services import Scrobble, standing_in

SIZES = size((10_000, 100_000), (50,))


def invented_history(listens):
    chance, now = random.Random(listens), int(time.time())
    songs = (int(listens / 4 * chance.random() ** 3) for _ in range(listens))
    return [Scrobble(now - 240 * n, f"Artist {song // 8}", f"Song {song}") for n, song in enumerate(songs)]


async def timed(work, clock=time.thread_time):
    began = clock()
    await work
    return clock() - began


async def measure(listens):
    async with open_app(Settings.load()) as app:
        ctx = await context.on_command_line(app, None)
        await linking.link(app, ctx, Source.LISTENBRAINZ, "invented")
        history = await timed(sync.read_now(app, ctx.id, None, lambda _: None))
        poll = await timed(sync.read_now(app, ctx.id, None, lambda _: None))
        (status,) = await linking.statuses(app, ctx.id)
    examination = await timed(doctor.examine(), time.perf_counter)
    print(
        f"{status.plays:>7,} of {listens:,} listens: history {history:.2f} s, poll {poll:.3f} s, "
        f"doctor {examination:.2f} s"
    )


if __name__ == "__main__":
    for listens in SIZES:
        with tempfile.TemporaryDirectory() as folder, standing_in(os.environ.__setitem__) as services:
            os.environ.update(stored_in(folder))
            services.scrobbles["invented"] = invented_history(listens)
            asyncio.run(measure(listens))
