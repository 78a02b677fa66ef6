"""One `auxcord run` takes single listens over HTTP at a fixed rate, while members run commands.

Each listen is a request of its own, sent on time however slowly the bot answers.
Usage: python -m benchmarks.players --help
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

import aiohttp
import numpy as np
import psutil

from benchmarks import crowd
from benchmarks.load import prepare
from benchmarks.measuring import size
from benchmarks.scratch import stored_in
from benchmarks.traffic import offline_queues, print_waits, send_commands, send_listens, spread
from bot.chat.interactions import SURPRISE
from bot.clock import wall_clock
from bot.db.opening import open_database
from bot.history.sql import players
from tests.support.gateway import loopback_discord
from tests.support.listeners import play_count
from tests.support.process import eventually, running_bot
from tests.support.scrobblers import Scrobbler


async def main(options, folder):
    settings, people = await prepare(folder, options.members), list(crowd.member_ids(options.members))
    async with await open_database(settings) as db:
        async with db.write() as conn:
            tokens = {member: await players.issue(conn, member, wall_clock()) for member in people}
        before = await play_count(db)
    variables = stored_in(settings.data_dir)
    async with (
        loopback_discord(crowd.servers(options.members)) as discord,
        running_bot(discord, **variables) as bot,
        aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=500)) as session,
    ):
        await eventually(bot.is_ready, every=1)

        async def submit(member, listen):
            sent_at = time.monotonic()
            answer = await Scrobbler(session, url, tokens[member]).submit("single", listen)
            return time.monotonic() - sent_at, answer.status

        url, process, began = bot.url, psutil.Process(bot.pid), time.monotonic()
        cpu_before = sum(process.cpu_times()[:2])
        requests, commands = await asyncio.gather(
            send_listens(submit, offline_queues(people), options.rate, options.seconds),
            send_commands(discord, people, options.commands, options.seconds),
        )
        answers = [await exchange.answer() for exchange in commands]
        elapsed, cpu = time.monotonic() - began, sum(process.cpu_times()[:2]) - cpu_before
        await bot.kill()  # so that only what was on disk is counted
    async with await open_database(settings) as db:
        stored = await play_count(db) - before

    waits, statuses = np.array(requests).T
    accepted = int((statuses == 200).sum())
    print(f"listens: {len(waits):,} sent, {accepted:,} acknowledged, {stored:,} on disk after a kill")
    print(f"  {accepted / elapsed:.0f} a second, on {cpu / elapsed:.2f} cores; acknowledged: {spread(waits)}")
    print(f"commands: {len(answers):,} sent, {sum(SURPRISE in answer.text for answer in answers)} failed")
    print_waits(answers)
    assert len(waits) == accepted == stored


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--members", type=int, default=size(200, 20), help="each with 1,000 plays and a token")
    parser.add_argument("--rate", type=float, default=size(200, 10), help="listens a second")
    parser.add_argument("--commands", type=float, default=3, help="commands a second")
    parser.add_argument("--seconds", type=int, default=size(60, 1))
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args(), Path(scratch)))
