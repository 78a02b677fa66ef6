"""`auxcord run` under load, against a loopback Discord. Usage: python -m benchmarks.load --help

At a tenth of the members and then at all of them, it times a fit and one member's commands. At the full size it then
sends presence and commands together, with an erasure, and so a refit, a tenth of the way through.
"""

import argparse
import asyncio
import resource
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from sqlalchemy import func, select

from benchmarks import crowd
from benchmarks.measuring import size
from benchmarks.scratch import stored_in
from benchmarks.traffic import NATURAL_RATE, print_waits, send_commands, send_presence, ticks
from bot.app import open_app
from bot.chat.interactions import SURPRISE
from bot.clock import to_ms, wall_clock
from bot.db.opening import open_database
from bot.db.tables.music import plays
from bot.ops.threads import keep_to_one_thread
from bot.ops.worker import in_worker
from bot.settings import Settings
from tests.support.gateway import loopback_discord
from tests.support.process import eventually, running_bot

GB = 1e9


async def prepare(folder, members):
    """A data folder to run on. The population is kept beside it, because writing it takes minutes."""
    stored, data_dir = folder / f"population-{members}", folder / f"run-{members}"
    if not stored.exists():
        async with await open_database(Settings(data_dir=folder / "draft", database_url=None)) as db:
            await crowd.populate(db, members)
        (folder / "draft").rename(stored)
    shutil.rmtree(data_dir, ignore_errors=True)
    return Settings(data_dir=shutil.copytree(stored, data_dir), database_url=None)


async def fit(settings):
    """Wall time, CPU time and peak memory of what a refit does: read the database, fit, save."""
    async with open_app(settings) as app:
        wall, cpu = time.monotonic(), time.process_time()
        await app.models.taste.refresh()
        wall, cpu = time.monotonic() - wall, time.process_time() - cpu
        await app.models.names.refresh()
    return wall, cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


async def command_times(discord):
    """The median time of /recommend on an idle bot, on a small server and on the one that everyone shares."""
    medians = []
    for server in (crowd.small_server_of(crowd.FIRST_MEMBER), crowd.EVERYONE):
        answers = [await discord.run(server, member, "recommend") for member in crowd.member_ids(size(60, 2))]
        assert all("For you right now" in answer.text for answer in answers)
        medians.append(np.median([answer.answered_at - answer.sent_at for answer in answers]))
    return np.array(medians)


async def erase(discord, member, after_s):
    await asyncio.sleep(after_s)
    return await discord.press(await discord.run(crowd.EVERYONE, member, "privacy erase"), "Erase")


async def watch_memory(bot, seconds):
    """The bot's and its workers' resident memory, each second."""
    samples = []
    async for _ in ticks(1, seconds):
        try:
            workers = sum(worker.memory_info().rss for worker in bot.workers())
        except psutil.NoSuchProcess:
            workers = 0
        samples.append((psutil.Process(bot.pid).memory_info().rss, workers))
    return np.array(samples).T / GB


async def load(discord, bot, settings, options):
    *people, leaver = crowd.member_ids(options.members)
    rate, began = options.members * NATURAL_RATE * options.speed, to_ms(wall_clock())
    cpu_before = sum(psutil.Process(bot.pid).cpu_times()[:2])
    songs, commands, erasure, (own, workers) = await asyncio.gather(
        send_presence(discord, people, rate, options.seconds),
        send_commands(discord, people, options.commands, options.seconds),
        erase(discord, leaver, options.seconds / 10),
        watch_memory(bot, options.seconds),
    )
    answers = [await exchange.answer() for exchange in commands]
    cores = (sum(psutil.Process(bot.pid).cpu_times()[:2]) - cpu_before) / options.seconds
    refit_ended = not bot.workers()
    await discord.run(crowd.EVERYONE, people[0], "help")  # once this is answered, every status before it has arrived
    stopping = time.monotonic()
    assert await bot.stop() == 0, bot.output
    stopping = time.monotonic() - stopping
    async with await open_database(settings) as db, db.read() as conn:
        stored = await conn.scalar(select(func.count()).where(plays.c.ended_ms >= began))

    print(f"\n{options.seconds} s of {rate:.0f} songs and {options.commands} commands a second, on {cores:.2f} cores")
    print(f"plays: {len(songs):,} sent, {stored:,} stored")
    print(f"commands: {len(answers):,} sent, {sum(SURPRISE in answer.text for answer in answers)} failed")
    print_waits(answers)
    tenths = " ".join(f"{np.median(part):.2f}" for part in np.array_split(own, 10))
    print(f"bot in GB: peak {own.max():.2f}; by tenth of the run {tenths}")
    print(f"refit beside it: peak {workers.max():.2f} GB, {'ended' if refit_ended else 'still under way'}")
    print(f"erasure answered in {erasure.answered_at - erasure.sent_at:.1f} s; stopped in {stopping:.1f} s")
    print(*(line for line in bot.output.splitlines() if " WARNING " in line or " ERROR " in line), sep="\n")


async def main(options, folder):
    measured = []
    for members in (options.members // 10, options.members):
        settings = await prepare(folder, members)
        on_disk = (settings.data_dir / "auxcord.db").stat().st_size
        wall, cpu, memory = await in_worker(fit, settings)
        print(f"{members:,} members, {members * crowd.PLAYS_EACH:,} plays, {on_disk / GB:.2f} GB on disk")
        print(f"  fit: {wall:.1f} s, {cpu:.1f} s of CPU, {memory / GB:.2f} GB")
        variables = stored_in(settings.data_dir)
        async with loopback_discord(crowd.servers(members)) as discord, running_bot(discord, **variables) as bot:
            await eventually(bot.is_ready, every=1)
            small, shared = times = await command_times(discord)
            print(f"  /recommend: {1000 * small:.0f} ms among {crowd.SMALL_SERVER}, {1000 * shared:.0f} ms among all")
            print(f"  bot: {psutil.Process(bot.pid).memory_info().rss / GB:.2f} GB")
            measured.append(np.array([wall, cpu, *times]))
            if members == options.members:
                growth = "growth: fit {:.1f}× ({:.1f}× CPU); /recommend {:.2f}× and {:.2f}×"
                print(growth.format(*measured[1] / measured[0]))
                await load(discord, bot, settings, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--members", type=int, default=size(10_000, 20), help="1,000 or more, each with 1,000 plays")
    parser.add_argument("--seconds", type=int, default=size(420, 10), help="how long the load lasts")
    parser.add_argument(
        "--speed", type=float, default=size(20, 200), help="presence, as a multiple of the natural rate"
    )
    parser.add_argument("--commands", type=float, default=3, help="commands a second")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the population for the next run")
    arguments = parser.parse_args()
    keep_to_one_thread()  # as the bot does for its workers
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(arguments, arguments.keep or Path(scratch)))
