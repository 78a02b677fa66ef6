"""The peak memory of `auxcord run` and its workers, on Linux.

Usage: python -m benchmarks.memory [small | large]
`small` takes five members through imports, fits, answers and charts, with the one worker of a 512 MB machine.
`large` serves a million plays, with the four workers of a 2 GB machine.

A process's own memory is its anonymous pages, which only swap could free. The saved models and the code are mapped
files. Their resident pages are counted once: the processes share them, and the system drops them when memory is short.
"""

import asyncio
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks import crowd
from benchmarks.measuring import size
from benchmarks.scratch import stored_in
from bot.chat.interactions import SURPRISE
from bot.db.opening import open_database
from bot.settings import Settings
from tests.support import exports
from tests.support.gateway import loopback_discord
from tests.support.listeners import playing
from tests.support.process import eventually, running_bot

MEMBERS, PLAYS = range(1, 1 + size(5, 2)), size(30_000, 200)
CROWD = size(1_000, 10)
SERVER, LEAVER = 1 << 22, 99
COMMANDS = ("recommend", "discover", "group", "match", "unique", "top", "skips report", "taste")
PATIENCE_S = 900


class Usage(NamedTuple):
    """In megabytes."""

    bot: float = 0
    workers: float = 0
    models: float = 0
    code: float = 0

    @classmethod
    def of(cls, processes):
        own, files = [], Counter()
        for process in processes:
            maps = process.memory_maps()
            own.append(sum(each.anonymous for each in maps) / 1e6)
            files |= Counter({each.path: each.rss - each.anonymous for each in maps})  # keeps the larger
        models = sum(resident for path, resident in files.items() if ".pickle" in path)
        return cls(own[0], sum(own[1:]), models / 1e6, (files.total() - models) / 1e6)


class Peaks:
    """The highest `Usage` in each stage."""

    def __init__(self, stage):
        self.stage, self._by_stage = stage, defaultdict(Usage)

    async def watch(self, pid):
        bot, highest = psutil.Process(pid), Counter()
        while True:
            with suppress(psutil.NoSuchProcess):
                # A child that has not yet loaded its own program shows the bot's memory as its own.
                children = [each for each in bot.children(recursive=True) if "multiprocessing" in str(each.cmdline())]
                kind, resident = (self.stage, len(children)), sum(each.memory_info().rss for each in (bot, *children))
                if resident > highest[kind]:  # only then, since the maps are slow to read
                    self._by_stage[kind[0]] = max(self._by_stage[kind[0]], Usage.of([bot, *children]), key=sum)
                    highest[kind] = resident
            await asyncio.sleep(0.05)

    def show(self):
        print("| During | The bot's own | Its workers' own | Mapped models | Code | All |\n|---|" + "--:|" * 5)
        for stage, usage in self._by_stage.items():
            print(f"| {stage} |", *(f"{figure:.0f} MB |" for figure in (*usage, sum(usage))))


@asynccontextmanager
async def watched_bot(folder, servers, peaks, workers):
    variables = stored_in(folder) | {"AUXCORD_WORKERS": str(workers)}
    async with loopback_discord(servers) as discord, running_bot(discord, **variables) as bot:
        watching = asyncio.create_task(peaks.watch(bot.pid))
        try:
            yield discord, bot
        finally:
            watching.cancel()
            peaks.show()


async def ask(discord, server, member, commands=COMMANDS):
    for command in commands:
        answer = await discord.run(server, member, command)
        assert SURPRISE not in answer.text, command


async def refit(discord, bot, folder, meanwhile):
    """An erasure deletes the saved models, which are then fitted again."""
    await discord.run(SERVER, LEAVER, "start")
    await discord.press(await discord.run(SERVER, LEAVER, "privacy erase"), "Erase")
    await meanwhile
    saved = [folder / "models" / f"{name}.pickle" for name in ("taste", "names")]
    await eventually(lambda: all(path.exists() for path in saved) and not bot.workers(), PATIENCE_S, every=0.5)


async def small(folder):
    print(f"{len(MEMBERS)} members of {PLAYS:,} plays\n")
    peaks = Peaks("Imports, and the fits that they start")
    async with watched_bot(folder, {SERVER: [*MEMBERS, LEAVER]}, peaks, workers=1) as (discord, bot):
        for member in MEMBERS:
            history = await asyncio.to_thread(exports.spotify_zip, exports.listening(PLAYS, member))
            await discord.run(SERVER, member, "start")
            await (await discord.send(SERVER, member, "import file", file=("history.zip", history))).answer("Imported")
        peaks.stage = "A fit"
        await refit(discord, bot, folder, asyncio.sleep(0))
        peaks.stage = "Answers and charts"
        await ask(discord, SERVER, MEMBERS[0])
        peaks.stage = "A fit beside answers and charts"
        await refit(discord, bot, folder, ask(discord, SERVER, MEMBERS[1]))


async def large(folder):
    print(f"{CROWD:,} members of {crowd.PLAYS_EACH:,} plays\n")
    async with await open_database(Settings(data_dir=folder, database_url=None)) as db:
        await crowd.populate(db, CROWD)
    await serve_crowd(folder)


async def serve_crowd(folder):
    peaks = Peaks("The first fit")
    async with watched_bot(folder, crowd.servers(CROWD), peaks, workers=4) as (discord, bot):
        await eventually(bot.is_ready, PATIENCE_S, every=1)
        peaks.stage = "Recommendations"
        for member in crowd.member_ids(size(60, 2)):
            for server in (crowd.small_server_of(member), crowd.EVERYONE):
                await ask(discord, server, member, ["recommend"])
            for title in (f"New to {member}", "Next"):  # the model takes in a new song and a play
                await discord.show(crowd.EVERYONE, member, playing(title, position=100))
        peaks.stage = "Other answers and charts"
        await ask(discord, crowd.small_server_of(crowd.FIRST_MEMBER), crowd.FIRST_MEMBER)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("small", "large"):
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run({"small": small, "large": large}[name](Path(scratch)))
