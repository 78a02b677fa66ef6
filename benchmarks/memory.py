"""The peak memory of a small installation: `auxcord run` and its workers, through imports, fits, answers and charts.

It is the sum of each process's resident memory. That counts the libraries' code once for each, so the sum with
those shared pages counted once is given too.
Usage: python -m benchmarks.memory
"""

import asyncio
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.measuring import size
from bot.chat.interactions import SURPRISE
from tests.support import exports
from tests.support.gateway import loopback_discord
from tests.support.process import eventually, running_bot

MEMBERS, PLAYS = range(1, 1 + size(5, 2)), size(30_000, 200)
SERVER = 1 << 22
COMMANDS = ("recommend", "discover", "group", "match", "unique", "top", "skips report", "taste")


class Peaks:
    """For each stage, the bot's and its children's megabytes at their peak, and how many of those count twice."""

    def __init__(self):
        self.stage, self.by_stage = "", defaultdict(lambda: (0, 0, 0))

    async def watch(self, pid):
        bot = psutil.Process(pid)
        while True:
            with suppress(psutil.NoSuchProcess):
                # A child that has not yet loaded its own program shows the bot's memory as its own.
                children = [each for each in bot.children(recursive=True) if "multiprocessing" in str(each.cmdline())]
                usage = [each.memory_info() for each in (bot, *children)]
                shared = [getattr(each, "shared", 0) for each in usage]  # only Linux tells
                now = usage[0].rss / 1e6, sum(each.rss for each in usage[1:]) / 1e6, (sum(shared) - max(shared)) / 1e6
                self.by_stage[self.stage] = max(self.by_stage[self.stage], now, key=lambda peak: peak[0] + peak[1])
            await asyncio.sleep(0.05)


async def ask_everything(discord, member):
    for command in COMMANDS:
        answer = await discord.run(SERVER, member, command)
        assert SURPRISE not in answer.text, command


async def refit(discord, bot, saved, meanwhile):
    """An erasure deletes the saved models, which are then fitted again."""
    await discord.run(SERVER, 99, "start")
    await discord.press(await discord.run(SERVER, 99, "privacy erase"), "Erase")
    await meanwhile
    await eventually(lambda: all(path.exists() for path in saved) and not bot.workers(), patience=900)


async def main(folder):
    peaks, saved = Peaks(), [folder / "models" / f"{name}.pickle" for name in ("taste", "names")]
    variables = {"AUXCORD_DATA_DIR": str(folder), "AUXCORD_DATABASE_URL": ""}
    async with loopback_discord({SERVER: [*MEMBERS, 99]}) as discord, running_bot(discord, **variables) as bot:
        peaks.stage, watching = "imports", asyncio.create_task(peaks.watch(bot.pid))
        for member in MEMBERS:
            history = await asyncio.to_thread(exports.spotify_zip, exports.listening(PLAYS, member))
            await discord.run(SERVER, member, "start")
            await (await discord.send(SERVER, member, "import file", file=("history.zip", history))).answer("Imported")
        peaks.stage = "a fit"
        await refit(discord, bot, saved, asyncio.sleep(0))
        peaks.stage = "answers and charts"
        await ask_everything(discord, MEMBERS[0])
        peaks.stage = "a fit during answers and charts"
        await refit(discord, bot, saved, ask_everything(discord, MEMBERS[1]))
        watching.cancel()
    print(f"{len(MEMBERS)} members of {PLAYS:,} plays")
    for stage, (own, workers, twice) in peaks.by_stage.items():
        parts = f"the bot {own:.0f}, its workers {workers:.0f}; {own + workers - twice:.0f} with shared pages once"
        print(f"{stage:32}{own + workers:5.0f} MB: {parts}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
