"""Every feature, timed as a slash command, as the library calls behind it, and on the command line.

Slash commands go through the real client to a loopback Discord, from the event to the answer's last message. Each is
the median over members of a server of up to 100, who are playing a song. It prints the tables of docs/speed.md.
Usage: python -m benchmarks.interfaces --help
"""

import argparse
import asyncio
import importlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path
from statistics import median

import discord
import polars as pl
import typer

from benchmarks import crowd
from benchmarks.features import ANSWERS, CHANGES, LEFT_OUT, inputs
from benchmarks.load import prepare
from benchmarks.measuring import size
from benchmarks.scratch import stored_in
from bot.app import open_app
from bot.chat.client import Auxcord
from bot.chat.connection import log_in
from bot.chat.interactions import SURPRISE
from bot.cli.commands import PANELS
from bot.clock import to_ms, wall_clock
from bot.history.ingest import ingest
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members.sql import members as member_sql
from bot.ops.threads import keep_to_one_thread
from bot.settings import Settings
from tests.support.gateway import loopback_discord
from tests.support.server import spotify_status

PAUSE_S = 0.03  # between commands, which on a real server find the processor's caches cold
SLOW_ROUNDS = 1  # of charts and the like
REFUSED = "–"
TABLES = {"Answers": ANSWERS, "Settings and data": CHANGES}


class Stopwatch:
    """Times slash commands, and the part of each that is spent inside the models."""

    def __init__(self, server, bot):
        self._server, self._bot, self._inside = server, bot, 0.0
        for cache in (bot.app.models.taste, bot.app.models.names):
            cache.ask = lambda question, ask=cache.ask: ask(lambda model: self._timed(question, model))

    async def medians(self, features, people):
        """For each feature, seconds for the whole answer and inside the library; None if it was always refused.

        Each member goes through them all, so that a busy moment weighs on all alike. The first only warms up.
        """
        times = defaultdict(list)
        for turn, member in enumerate(people):
            await self._start_song(member, turn)
            for number, feature in enumerate(features):
                if not feature.slash or (feature.slow and turn > SLOW_ROUNDS):
                    continue
                if (timed := await self._time(feature, member)) and turn:
                    times[number].append(timed)
        return [[median(column) for column in zip(*times[n], strict=True)] or None for n in range(len(features))]

    async def _start_song(self, member, turn):
        artist, title, spotify_id = crowd.describe(int(crowd.listening(member)[4 * turn]))
        status = spotify_status(artist, title, to_ms(wall_clock()), sync_id=spotify_id)
        await self._server.show(crowd.small_server_of(member), member, status)
        await asyncio.sleep(PAUSE_S)
        await self._bot.recorder.flush()

    async def _time(self, feature, member):
        asked = (crowd.small_server_of(member), member, feature.slash)
        options = {name: filled(value, member) for name, value in feature.options.items()}
        earlier = asyncio.all_tasks()
        if feature.press:
            shown = await self._server.run(*asked)
            await self._settle(earlier)
        self._inside = 0
        if feature.press:
            exchange = await self._server.press(shown, feature.press)
        else:
            exchange = await (self._server.complete if feature.typing else self._server.run)(*asked, **options)
        await self._settle(earlier)
        assert SURPRISE not in exchange.text, feature.name
        answered = exchange.messages[-1].get("embeds") or exchange.messages[-1].get("choices")
        return (exchange.finished_at - exchange.sent_at, self._inside) if answered else None

    async def _settle(self, earlier):
        """Let the bot finish with the command, including what it does once it has answered."""
        for task in asyncio.all_tasks() - earlier:
            if task.get_name() in ("CommandTree-invoker", "discord.py: on_interaction"):
                await task
        await asyncio.sleep(PAUSE_S)

    def _timed(self, question, model):
        began = time.perf_counter()
        try:
            return question(model)
        finally:
            self._inside += time.perf_counter() - began


def filled(value, member):
    if isinstance(value, tuple):
        return value[0], filled(value[1], member).encode()
    return type(value)(value.format(**inputs(member))) if isinstance(value, str) else value


def time_process(*arguments, folder=None):
    """None if it refuses."""
    began = time.perf_counter()
    ended = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, cwd=folder, check=False)
    assert "Traceback" not in ended.stderr and "Usage:" not in ended.stderr, ended.stderr
    return None if ended.returncode else time.perf_counter() - began


def time_lines(features, folder, runs):
    """For each feature, its quickest run."""
    times = defaultdict(list)
    for run in range(runs):
        for number, feature in enumerate(features):
            if feature.line and not (feature.slow and run):
                whose = ["--member", str(crowd.FIRST_MEMBER)] if feature.slash else []
                words = shlex.split(filled(feature.line, crowd.FIRST_MEMBER))
                times[number].append(time_process("-m", "bot", *words, *whose, folder=folder))
    return [min(filter(None, times[number]), default=None) for number in range(len(features))]


def check_coverage(bot):
    """Fail if a command is neither timed nor listed as left out."""
    slash = {each.qualified_name for each in bot.tree.walk_commands() if isinstance(each, discord.app_commands.Command)}
    timed = {name for feature in (*ANSWERS, *CHANGES) for name in (feature.slash, feature.command)}
    missing = slash.union(*command_lines()) - timed
    missing = [name for name in missing if not name.startswith(LEFT_OUT)]
    assert not missing, f"Add these to benchmarks/features.py: {missing}"


def command_lines():
    for panel in PANELS.values():
        for name, (module, _) in panel.items():
            group = typer.main.get_group(importlib.import_module(f"bot.cli.commands.{module}").commands)
            yield command_names(group.commands[name], (name,))


def command_names(command, words=()):
    if not hasattr(command, "commands"):
        return [" ".join(words)]
    return [name for word, below in command.commands.items() for name in command_names(below, (*words, word))]


async def make_public(app, count):
    """As new members are. The digest counts nobody else."""
    async with app.db.write() as conn:
        for member in crowd.member_ids(count):
            await member_sql.change(conn, member, public_answers=True)


async def add_old_favourites(app, people):
    """The population's plays are all recent, and /rediscover needs some that are not."""
    for member in set(people):
        songs = [crowd.describe(song)[:2] for song in set(crowd.listening(2 * member, 20).tolist())]
        days = [app.clock() - timedelta(days=300 + day) for day in range(5)]
        plays = [(*song, to_ms(day) + turn * crowd.SONG_MS) for day in days for turn, song in enumerate(songs)]
        rows = pl.DataFrame(plays, ["artist", "title", "ended_ms"], orient="row")
        async with app.db.write() as conn:
            origin = await origins.create(conn, member, Source.LASTFM, "old.csv", app.clock())
            await ingest(conn, rows.with_columns(origin=origin))


@asynccontextmanager
async def connected_bot(folder, members, people):
    """On a fresh copy of the population. Its models are kept, and serve the next run unless the code has changed."""
    data_dir, kept = (await prepare(folder, members)).data_dir, folder / f"models-{members}"
    if kept.exists():
        shutil.copytree(kept, data_dir / "models")
    (data_dir / "mix.txt").write_text(inputs(crowd.FIRST_MEMBER)["playlist"])
    async with loopback_discord(crowd.servers(members)) as server:
        os.environ.update(server.environment | stored_in(data_dir), AUXCORD_OFFLINE="1")
        async with open_app(Settings.load(), serving=True) as app, Auxcord(app) as bot:
            check_coverage(bot)
            await make_public(app, members)
            await add_old_favourites(app, people)
            bot.cooldowns.allows = bot.keystrokes.allows = lambda interaction: True
            await asyncio.gather(app.models.taste.refresh(), app.models.names.refresh())
            shutil.copytree(data_dir / "models", kept, dirs_exist_ok=True)
            await asyncio.to_thread(os.sync)  # or the first commits would wait for those copies
            await log_in(bot)
            connection = asyncio.create_task(bot.connect())
            await bot.wait_until_ready()
            yield server, bot
            connection.cancel()


async def measure(folder, members, options):
    """For each table, each feature's cells: in the library, as a slash command and on the command line."""
    people = [crowd.FIRST_MEMBER + turn % min(members, crowd.SMALL_SERVER) for turn in range(options.rounds + 1)]
    tables = {}
    async with connected_bot(folder, members, people) as (server, bot):
        stopwatch = Stopwatch(server, bot)
        for title, features in TABLES.items():
            print(f"{title}, {members:,} members…", file=sys.stderr)
            lines = await asyncio.to_thread(time_lines, features, bot.app.settings.data_dir, options.runs)
            slashes = await stopwatch.medians(features, people)
            tables[title] = list(map(cells, slashes, lines))
    return tables


def cells(slash, line):
    whole, inside = (f"{1000 * part:,.0f}" for part in slash) if slash else (REFUSED, REFUSED)
    return inside, whole, f"{line:.1f}" if line else REFUSED


def print_table(title, sizes):
    """`sizes` has the cells of every feature for each size. A column that a feature does not have stays empty."""
    print(f"\n| {title} | Library, ms | Slash command, ms | Command line, s |\n|---|--:|--:|--:|")
    for feature, *measured in zip(TABLES[title], *sizes, strict=True):
        inside, whole, line = zip(*measured, strict=True)
        columns = (set(inside) - {"0", REFUSED} and inside, feature.slash and whole, feature.line and line)
        print("|", " | ".join([feature.name, *(" / ".join(column or ()) for column in columns)]), "|")


async def main(options, folder):
    sizes = [await measure(folder, members, options) for members in options.members]
    plays = " / ".join(f"{members * crowd.PLAYS_EACH:,}" for members in options.members)
    start_up = min(time_process("-m", "bot", "--help") for _ in range(size(3, 1)))
    print(f"Each cell is for {plays} plays. `auxcord --help` takes {start_up:.2f} s.")
    for title in TABLES:
        print_table(title, [tables[title] for tables in sizes])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--members", type=int, nargs="+", default=size([5, 1_000], [3]), help="each has 1,000 plays")
    parser.add_argument("--rounds", type=int, default=size(3, 1), help="of each slash command")
    parser.add_argument("--runs", type=int, default=1, help="of each command line; 0 leaves them out")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep populations and models for the next run")
    arguments = parser.parse_args()
    keep_to_one_thread()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed Auxcord is compiled, as its libraries are
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(arguments, arguments.keep or Path(scratch)))
