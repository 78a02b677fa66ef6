"""How long one member's recommendations take while a mix for thousands is being made.

Usage: python -m benchmarks.slow_questions [MEMBERS]
"""

import asyncio
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.groups import NOW, invent_plays, model_of
from benchmarks.measuring import size
from bot.app import open_app
from bot.members.sql.members import Member
from bot.model_cache import files
from bot.model_cache.models import RecommenderModel
from bot.model_cache.watermark import Watermark
from bot.ops.threads import keep_to_one_thread
from bot.recommend.answering import LARGE_GROUP
from bot.settings import Settings
from recommender import Recommender

ASKER = Member(1, started_at=NOW)
PAUSE_S = 0.02


async def beside(app, work):
    """The milliseconds of each answer that is asked for until `work` is done, and the seconds that it takes."""
    began, working, waits = time.perf_counter(), asyncio.ensure_future(work), []
    while not waits or not working.done():
        asked = time.perf_counter() + PAUSE_S
        await asyncio.sleep(PAUSE_S)
        await app.models.ask(ASKER, lambda model: model.next_songs(ASKER.id, NOW, 10))
        waits.append(1000 * (time.perf_counter() - asked))
    await working
    return waits, time.perf_counter() - began


async def main(folder, people):
    async with open_app(Settings(data_dir=folder, database_url=None, offline=True), serving=True) as app:
        async with app.db.read() as conn:
            marks = await Watermark.read(conn)
        plays = invent_plays(people, size(1_000, 50))
        files.save(
            RecommenderModel(marks, marks, model_of(plays), None, {}, NOW, plays.height),
            folder / "models" / "taste.pickle",
        )
        await beside(app, asyncio.sleep(0))  # loads it
        mix = partial(Recommender.for_group, members=range(1, people + 1), at=NOW, n=25)
        largest_quick = partial(mix, members=range(1, LARGE_GROUP + 1))
        print("| Beside | Which takes | Median answer | Slowest |\n|---|--:|--:|--:|")
        for name, work in (
            ("Nothing else", partial(asyncio.sleep, size(3, 0))),
            (f"A mix for {LARGE_GROUP}, which takes its turn", partial(app.models.ask, ASKER, largest_quick)),
            (f"A mix for {people:,}, in a worker", partial(app.models.ask, ASKER, mix, slow=True)),
            ("The same mix, if it took its turn", partial(app.models.ask, ASKER, mix)),
        ):
            waits, seconds = await beside(app, work())
            print(f"| {name} | {seconds:.2f} s | {np.median(waits):.0f} ms | {max(waits):.0f} ms |")


if __name__ == "__main__":
    keep_to_one_thread()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else size(10_000, 10)))
