"""Two `auxcord run` processes on one PostgreSQL server, each with a shard and a data folder of its own."""

import asyncio
import json
import random
import time
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

import aiohttp
import numpy as np
import psutil

from benchmarks import crowd
from tests.support.gateway import PATIENCE_S
from tests.support.process import eventually, running_bot
from tests.support.scrobblers import Scrobbler

SHARDS = (0, 1)
RESEND_AFTER_S = 2
SENT_TWICE = 0.05  # the share of listens whose acknowledgement is taken as lost


class Delivery(NamedTuple):
    member: int
    listened_ms: int
    waited_s: float  # until it was acknowledged
    statuses: list  # of each try; None where no answer came


class Shards(AsyncExitStack):
    def __init__(self, postgres, discord, folder, tokens):
        super().__init__()
        self.postgres, self.discord, self._folder, self._tokens = postgres, discord, folder, tokens
        self.bots, self._urls, self._killed_logs = {}, {}, ""
        self._rng = random.Random(0)
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=500))
        self.push_async_callback(self._session.close)

    @property
    def logs(self):
        return self._killed_logs + "".join(bot.output for bot in self.bots.values())

    async def start(self, shard):
        """Returns once the process is recording."""
        variables = {
            "AUXCORD_DATABASE_URL": self.postgres.url,
            "AUXCORD_DATA_DIR": str(self._folder / f"shard-{shard}"),
            "AUXCORD_SHARD_COUNT": str(len(SHARDS)),
            "AUXCORD_SHARDS": str(shard),
        }
        bot = await self.enter_async_context(running_bot(self.discord, **variables))
        self.bots[shard], self._urls[shard] = bot, bot.url

    async def kill(self, shard):
        bot = self.bots.pop(shard)
        await bot.kill()
        self._killed_logs += bot.output

    async def wait_until_ready(self):
        for bot in self.bots.values():
            await eventually(bot.is_ready, every=0.2)

    async def drain(self):
        """Wait until every status sent so far is stored."""
        for server in crowd.servers_of(crowd.FIRST_MEMBER):  # an answer shows that all before it has arrived
            await self.discord.run(server, crowd.FIRST_MEMBER, "help")

        async def backlog_is_empty():
            states = [json.loads((await bot.get("/readyz"))[1]) for bot in self.bots.values()]
            return not any(state["recording_backlog"] for state in states)

        await eventually(backlog_is_empty, every=0.2)

    async def submit(self, member, listen):
        """Send a listen to each process in turn until it is acknowledged."""
        sent_at, shard = time.monotonic(), self._rng.choice(SHARDS)
        statuses = [await self._post(shard, member, listen)]
        async with asyncio.timeout(PATIENCE_S):
            while statuses[-1] != 200:
                await asyncio.sleep(RESEND_AFTER_S)
                shard = 1 - shard
                statuses.append(await self._post(shard, member, listen))
        waited_s = time.monotonic() - sent_at
        if self._rng.random() < SENT_TWICE:
            statuses.append(await self._post(1 - shard, member, listen))
        return Delivery(member, 1000 * listen["listened_at"], waited_s, statuses)

    async def _post(self, shard, member, listen):
        if shard in self.bots:  # a killed process's port may be anyone's by now
            with suppress(aiohttp.ClientConnectionError):
                player = Scrobbler(self._session, self._urls[shard], self._tokens[member])
                return (await player.submit("single", listen)).status
        return None

    def cpu(self):
        """The CPU seconds so far of both bots, without their workers, and of PostgreSQL."""
        bots = sum(sum(psutil.Process(bot.pid).cpu_times()[:2]) for bot in self.bots.values())
        server = psutil.Process(self.postgres.process.pid)
        postgres = sum(server.cpu_times()[:4])  # with the children that have ended
        for child in server.children():
            with suppress(psutil.NoSuchProcess):
                postgres += sum(child.cpu_times()[:2])
        return np.array([bots, postgres])

    def memory(self):
        """The bytes of the larger bot."""
        return max(psutil.Process(bot.pid).memory_info().rss for bot in self.bots.values())
