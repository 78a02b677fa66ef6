"""Two bot processes under load on a PostgreSQL server of their own. Usage: python -m benchmarks.load_postgres --help

First statuses, listens and commands are sent one kind at a time, for what each costs. Then they are sent together:
undisturbed, while PostgreSQL crashes as weekly digests fall due, while one process is killed, and while a member
erases. It fails if anything acknowledged was lost or doubled.
"""

import argparse
import asyncio
import itertools
import shutil
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import func, select, text, update

from benchmarks import audit, crowd, postgres_server, traffic
from benchmarks.load import GB, erase, fit, prepare
from benchmarks.measuring import size
from benchmarks.shards import SHARDS, Shards
from bot.clock import to_ms, wall_clock
from bot.db import backups
from bot.db.opening import open_database
from bot.db.tables import music
from bot.db.tables.members import members
from bot.history.sql import players
from bot.ops.sql import jobs, restoring
from bot.ops.threads import keep_to_one_thread
from bot.ops.worker import in_worker
from bot.playlists.recipes import Every, Timing, Weekday
from bot.servers.posts import Post
from bot.servers.sql import posts
from bot.settings import Settings
from tests.support.gateway import loopback_discord

KILLED = 1  # the shard of the server that everyone shares
DIGESTS = 4
BURST = 5  # times the usual rate
QUEUED_MS = 5_000  # a killed process may lose statuses up to this old
WAL_BYTES = "SELECT pg_current_wal_lsn() - '0/0'"
CONNECTIONS = "SELECT numbackends, sessions FROM pg_stat_database WHERE datname = current_database()"
TABLES = """SELECT relname, reltuples, pg_total_relation_size(oid) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace ORDER BY 3 DESC"""


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|")


def print_heading(*cells):
    print(f"\n| {' | '.join(cells)} |\n{'|---' * len(cells)}|")


async def rows(db, query):
    async with db.read() as conn:
        return (await conn.execute(text(query))).all()


async def move_in(population, settings):
    """Move a SQLite installation to PostgreSQL as an operator does, and fit the models that both processes load."""
    began, backup = time.monotonic(), population.data_dir / "moving.db"
    async with await open_database(population) as db:
        await backups.take(db, backup)
    moved = await restoring.restore(settings, backup)
    print(f"{moved.members:,} members and {moved.plays:,} plays moved from SQLite in {time.monotonic() - began:.0f} s.")
    async with await open_database(settings) as db:
        await db.rewrite()  # as autovacuum soon would
    _, cpu, memory = await in_worker(fit, settings)
    print(f"A fit takes {cpu:.0f} s of CPU and {memory / GB:.2f} GB.")
    shutil.copytree(settings.data_dir / "models", settings.data_dir.with_name("shard-1") / "models")


async def print_storage(db):
    async with db.read() as conn:
        plays = await conn.scalar(select(func.count()).select_from(music.plays))
    tables = await rows(db, TABLES)
    print_heading("Table", "Rows a play", "Bytes a play, with indexes")
    for name, count, stored in tables[:8]:
        print_row(name, f"{count / plays:.2f}", f"{stored / plays:.0f}")
    print_row("All", "", f"{sum(stored for *_, stored in tables) / plays:.0f}")


class Load:
    """Sends traffic, and keeps all that was sent for the audit."""

    def __init__(self, shards, db, options):
        self.shards, self.discord, self.db, self.options = shards, shards.discord, db, options
        *self.people, self.leaver = crowd.member_ids(options.members)
        self.digests = dict(itertools.islice(self.discord.guilds.items(), 1, 1 + DIGESTS))
        self.songs, self.listens, self.commands, self.likes = [], [], [], []
        self.killed_at = self.unwatched_ms = None
        self._queues, self._likers = traffic.offline_queues(self.people), itertools.cycle(self.people)

    async def send(self, seconds, songs=0, listens=0, commands=0):
        """Send at these rates a second. Returns the listens and the commands, once each is answered."""
        shown, delivered, asked, _ = await asyncio.gather(
            traffic.send_presence(self.discord, self.people, songs, seconds),
            traffic.send_listens(self.shards.submit, self._queues, listens, seconds),
            traffic.send_commands(self.discord, self.people, commands, seconds),
            asyncio.sleep(seconds),
        )
        self.songs += shown
        self.listens += delivered
        self.commands += asked
        return delivered, await self._answered(asked)

    async def send_likes(self, seconds):
        async for number in traffic.ticks(1, seconds):
            member = next(self._likers)
            artist, title, _ = crowd.describe(int(crowd.listening(member)[0]))
            if self.discord.has_bot(server := crowd.servers_of(member)[number % 2]):
                self.likes.append((await self.discord.send(server, member, "like", song=f"{artist} - {title}"), title))
        await self._answered(exchange for exchange, _ in self.likes)

    async def _answered(self, exchanges):
        """Wait for every answer, except those that the killed process owed."""

        def is_cut_off(exchange):
            was_killed = self.killed_at and crowd.shard_of(exchange.guild, len(SHARDS)) == KILLED
            return was_killed and exchange.sent_at < self.killed_at + 1 and not exchange.messages

        return [await exchange.answer() for exchange in exchanges if not is_cut_off(exchange)]

    async def print_costs(self):
        """Each kind alone, over what idle processes use. A burst costs less for each, as its batches are larger."""

        async def used(**rates):
            began, cpu, [(wal,)] = time.monotonic(), self.shards.cpu(), await rows(self.db, WAL_BYTES)
            await self.send(seconds, **rates)
            await self.shards.drain()
            took, cpu = time.monotonic() - began, self.shards.cpu() - cpu
            return took, cpu, (await rows(self.db, WAL_BYTES))[0][0] - wal

        options, seconds = self.options, self.options.seconds / 3
        for server, command in itertools.product(crowd.servers_of(self.people[0]), set(traffic.COMMANDS)):
            await self.discord.run(server, self.people[0], command)  # the first of each is slower
        await self.send(1, songs=len(self.people))
        await self.shards.drain()  # from now on, each status ends a song
        took, cpu, _ = await used()
        idle = cpu / took
        print(f"\nIdle, a bot takes {self.shards.memory() / GB:.2f} GB, and all three {idle.sum():.2f} cores.")
        print_heading("Sent alone, a second", "CPU for each: bots", "PostgreSQL", "Write-ahead log for each")
        usual = ("songs", options.songs), ("listens", options.listens)
        for kind, rate in [*usual, *((kind, BURST * rate) for kind, rate in usual), ("commands", options.commands)]:
            took, cpu, wal = await used(**{kind: rate})
            count = int(rate * seconds)
            each = (f"{1000 * part / count:.2f} ms" for part in cpu - idle * took)
            print_row(f"{rate:g} {kind}", *each, f"{wal / count / 1000:.1f} kB")

    async def print_waits(self):
        """All kinds together. Each fault comes a quarter of the way through a period of its own."""

        async def after(delay, fault):
            await asyncio.sleep(delay)
            return await fault()

        options, notes = self.options, []
        print(f"\n{options.songs:g} songs, {options.listens:g} listens and {options.commands:g} commands a second.")
        print_heading(f"For {options.seconds} s", "Listen acknowledged", "Command acknowledged", "Command answered")
        for name, fault in (
            ("Undisturbed", self.count_connections),
            ("PostgreSQL crashes", self.crash_postgres),
            ("A process is killed", self.kill_process),
            ("A member erases, and both refit", self.erase_member),
        ):
            (listens, commands), _, note = await asyncio.gather(
                self.send(options.seconds, options.songs, options.listens, options.commands),
                self.send_likes(options.seconds),
                after(options.seconds / 4, fault),
            )
            await self.shards.drain()
            waits = [each.waited_s for each in listens], *traffic.waits(commands).values()
            print_row(name, *map(traffic.spread, waits))
            notes.append(note)
        print("", *notes, sep="\n")

    async def count_connections(self):
        [(_, before)] = await rows(self.db, CONNECTIONS)
        await asyncio.sleep(seconds := self.options.seconds / 2)
        [(held, opened)] = await rows(self.db, CONNECTIONS)
        return f"- Undisturbed, {held} connections were open, and {(opened - before) / seconds:.1f} were made a second."

    async def crash_postgres(self):
        await self._schedule_digests()
        await asyncio.sleep(size(2, 0))  # until some are under way
        crashed_at = time.monotonic()
        await self.shards.postgres.crash()
        await asyncio.sleep(self.options.seconds / 4)
        await self.shards.postgres.start()
        back_at = time.monotonic()
        await self.shards.wait_until_ready()
        down, recovery = back_at - crashed_at, time.monotonic() - back_at
        return f"- PostgreSQL was down for {down:.0f} s. Both processes were ready {recovery:.0f} s later."

    async def _schedule_digests(self):
        """Each server's channel has the server's id."""
        now = wall_clock()
        timing = Timing(Every.WEEK, now.hour, Weekday(now.weekday()))
        async with self.db.write() as conn:
            for server, present in self.digests.items():
                await conn.execute(update(members).where(members.c.id.in_(present[-5:])).values(public_answers=True))
                await posts.save(conn, server, Post.DIGEST, posts.WeeklyPost(server, timing))
                await jobs.schedule(conn, Post.DIGEST, str(server), now)

    async def kill_process(self):
        killed_ms = to_ms(wall_clock())
        await self.shards.kill(KILLED)
        self.killed_at = time.monotonic()
        await self.shards.start(KILLED)
        self.unwatched_ms = range(killed_ms - QUEUED_MS, to_ms(wall_clock()))
        await self.shards.wait_until_ready()
        return f"- The killed process was ready again in {time.monotonic() - self.killed_at:.0f} s."

    async def erase_member(self):
        erasure = await erase(self.discord, self.leaver, after_s=0)
        return f"- The erasure was answered in {erasure.answered_at - erasure.sent_at:.1f} s."

    def _was_unwatched(self, member, start):
        """Discord does not resend a status that only the killed process was shown."""
        return start in self.unwatched_ms and crowd.shard_of(crowd.small_server_of(member), len(SHARDS)) == KILLED

    async def passes_audit(self):
        checks = [
            await audit.songs(self.db, self.songs, self._was_unwatched),
            await audit.listens(self.db, self.listens),
            await audit.likes(self.db, self.likes),
            audit.commands(self.commands + [exchange for exchange, _ in self.likes]),
            await audit.digests(self.db, self.discord, self.digests),
            await audit.erasure(self.db, self.leaver),
        ]
        return all(checks)


async def main(options, scratch):
    population = await prepare(options.keep or scratch, options.members)
    async with postgres_server.own_postgres() as postgres, loopback_discord(crowd.servers(options.members)) as discord:
        settings = Settings(data_dir=scratch / "shard-0", database_url=postgres.url)
        await move_in(population, settings)
        async with await open_database(settings) as db:
            await print_storage(db)
            async with db.write() as conn:
                people = crowd.member_ids(options.members)
                tokens = {member: await players.issue(conn, member, wall_clock()) for member in people}
            async with Shards(postgres, discord, scratch, tokens) as shards:
                await asyncio.gather(*map(shards.start, SHARDS))
                try:
                    await shards.wait_until_ready()
                    load = Load(shards, db, options)
                    await load.print_costs()
                    await load.print_waits()
                    assert await load.passes_audit(), "Something was lost, doubled or failed."
                finally:
                    if options.log:
                        options.log.write_text(shards.logs + postgres.log)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--members", type=int, default=size(1_000, 20), help="each with 1,000 plays and a token")
    parser.add_argument("--seconds", type=int, default=size(40, 2), help="the length of each of the four periods")
    parser.add_argument("--songs", type=float, default=size(120, 10), help="songs a second, by status")
    parser.add_argument("--listens", type=float, default=size(30, 5), help="listens a second, from players")
    parser.add_argument("--commands", type=float, default=3, help="commands a second")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the population for the next run")
    parser.add_argument("--log", type=Path, help="a file for the logs of the bots and PostgreSQL")
    arguments = parser.parse_args()
    if not (postgres_server.programs() and find_spec("asyncpg")):
        print('Skipped: this needs PostgreSQL\'s programs, and pip install ".[postgres]"')
    else:
        keep_to_one_thread()  # as the bot does for its workers
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(main(arguments, Path(folder)))
