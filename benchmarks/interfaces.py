"""Every feature, timed as a slash command, as the library calls behind it, and on the command line.

Slash commands go through the real client to a loopback Discord, from the event to the answer. Each is the median over
several members of a server of 100. Usage: python -m benchmarks.interfaces --help
"""

import argparse
import asyncio
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import discord

from benchmarks import crowd
from benchmarks.load import prepare
from bot.chat.cards import Card, show
from bot.chat.client import Auxcord
from bot.chat.connection import log_in
from bot.chat.guard import SURPRISE
from bot.features.app import open_app
from bot.settings import Settings
from bot.threads import keep_to_one_thread
from tests.support.gateway import loopback_discord

ARTIST, TITLE, _ = crowd.describe(int(crowd.listening(crowd.FIRST_MEMBER)[0]))
SONG = f"{ARTIST} {TITLE}"
PLAYLIST = "\n".join(" - ".join(crowd.describe(song)[:2]) for song in crowd.listening(crowd.FIRST_MEMBER, 40).tolist())
FEATURES = [  # slash command, its options, command line
    ("recommend", {}, "recommend"),
    ("recommend", {"song": SONG}, f"recommend --song '{SONG}'"),
    ("discover", {}, "discover"),
    ("group", {}, "group"),
    ("playlist create", {}, "playlist create"),
    ("playlist extend", {"file": ("mix.txt", PLAYLIST.encode())}, "playlist extend mix.txt"),
    ("skips check", {"song": SONG}, f"skips --song '{SONG}'"),
    ("unique", {}, "unique"),
    ("match", {}, "match"),
    ("whoknows", {}, "whoknows"),
    ("top", {}, "top"),
    ("recent", {}, "recent"),
    ("now", {}, None),
    ("skips report", {}, "skips --chart chart.png"),
    ("taste", {}, "taste --chart chart.png"),
]
EMPTY_TYPER = "import typer; cli = typer.Typer(); cli.command('a')(lambda: 0); cli.command('b')(lambda: 0); cli()"
LIBRARIES = (
    "import aiosqlite, msgspec, numpy, polars, pydantic_settings, rapidfuzz, rich.table, sqlalchemy.ext.asyncio, typer"
)


@discord.app_commands.command(description="Acknowledges and answers, and does nothing else")
async def nothing(interaction: discord.Interaction) -> None:
    await show(interaction, Card("Nothing"))


class LibraryClock:
    """Adds up the time that a command spends inside the models."""

    def __init__(self, models):
        self.seconds = 0.0
        for cache in (models.taste, models.names):
            cache.ask = lambda question, ask=cache.ask: ask(lambda model: self._timed(question, model))

    def _timed(self, question, model):
        began = time.perf_counter()
        try:
            return question(model)
        finally:
            self.seconds += time.perf_counter() - began


async def time_slash(server, library, people, command, options):
    """Median seconds for the whole answer, and inside the library. The first round only warms up."""
    rounds = []
    for member in people:
        library.seconds = 0
        exchange = await server.run(crowd.small_server_of(member), member, command, **options)
        assert SURPRISE not in exchange.text
        if not exchange.messages[-1].get("embeds"):
            return None  # a refusal, such as /match for someone alone
        rounds.append((exchange.answered_at - exchange.sent_at, library.seconds))
        await asyncio.sleep(0.05)  # for any further messages of that answer
    return [median(column) for column in zip(*rounds[1:], strict=True)]


def time_process(arguments, runs, **options):
    """The quickest of several runs."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], capture_output=True, check=True, **options)
        times.append(time.perf_counter() - began)
    return min(times)


async def measure(folder, members, options):
    data_dir = (await prepare(folder, members)).data_dir
    (data_dir / "mix.txt").write_text(PLAYLIST)
    people = [crowd.FIRST_MEMBER + turn % min(members, crowd.SMALL_SERVER) for turn in range(options.rounds + 1)]
    async with loopback_discord(crowd.servers(members)) as server:
        os.environ.update(
            server.environment, AUXCORD_DATA_DIR=str(data_dir), AUXCORD_DATABASE_URL="", AUXCORD_OFFLINE="1"
        )
        async with open_app(Settings.load(), serving=True) as app, Auxcord(app) as bot:
            bot.add_commands(nothing)
            bot.cooldowns.allows = lambda interaction: True
            await log_in(bot)
            connection = asyncio.create_task(bot.connect())
            await asyncio.gather(bot.wait_until_ready(), app.models.taste.refresh(), app.models.names.refresh())
            library = LibraryClock(app.models)
            idle, _ = await time_slash(server, library, people, "nothing", {})
            print(f"\n{members * crowd.PLAYS_EACH:,} plays. A do-nothing command takes {1000 * idle:.1f} ms.")
            print(f"{'':24}{'library ms':>12}{'slash ms':>10}{'of the aim':>12}{'command line s':>16}")
            for command, given, line in FEATURES:
                if not (timed := await time_slash(server, library, people, command, given)):
                    print(f"{' '.join([command, *given]):24}has no answer on this data")
                    continue
                whole, inside = timed
                row = f"{' '.join([command, *given]):24}{1000 * inside:12.1f}{1000 * whole:10.1f}"
                row += f"{whole / (3 * inside + 3 * idle):12.2f}"
                if line and not options.slash_only:
                    arguments = ["-m", "bot", *shlex.split(line), "--member", str(crowd.FIRST_MEMBER)]
                    row += f"{await asyncio.to_thread(time_process, arguments, 1, cwd=data_dir):16.2f}"
                print(row, flush=True)
            connection.cancel()


async def main(options, folder):
    ours, empty = (time_process(start, 5) for start in (["-m", "bot", "--help"], ["-c", EMPTY_TYPER, "--help"]))
    print(f"auxcord --help: {ours:.2f} s, {ours / empty:.2f}× an empty Typer app")
    print(f"Importing the libraries that auxcord recommend needs: {time_process(['-c', LIBRARIES], 5):.2f} s")
    print("The aim for a slash command is 3× its library calls plus 3× a do-nothing command; charts are extra.")
    for members in options.members:
        await measure(folder, members, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--members", type=int, nargs="+", default=[1, 1_000, 10_000], help="each has 1,000 plays")
    parser.add_argument("--rounds", type=int, default=7, help="of each slash command")
    parser.add_argument("--slash-only", action="store_true", help="leave the command line out")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the populations for the next run")
    arguments = parser.parse_args()
    keep_to_one_thread()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(arguments, arguments.keep or Path(scratch)))
