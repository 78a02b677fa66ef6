"""Auxcord as a real process. Async, because the loopback Discord runs in the caller's event loop."""

import asyncio
import inspect
import os
import re
import signal
import sys
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp
import psutil

from tests.support.gateway import PATIENCE_S

CHECKOUT = Path(__file__).parents[2]
READY = "Auxcord is ready"


async def eventually(check, patience=PATIENCE_S, every=0.05):
    """Wait until `check`, plain or async, gives something true, and return that."""
    async with asyncio.timeout(patience):
        while True:
            result = check()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(every)


class Process:
    def __init__(self, child, log):
        self._child, self._log, self.pid = child, log, child.pid

    @property
    def output(self):
        """Both stdout and stderr."""
        return self._log.read_text()

    @property
    def running(self):
        return self._child.returncode is None

    @property
    def url(self):
        """Of its web pages."""
        return "http://127.0.0.1:" + re.search(r"served on .*, port (\d+)", self.output)[1]

    def workers(self):
        """The processes in which it is refitting or importing."""
        with suppress(psutil.Error):  # one has just ended
            return [child for child in psutil.Process(self.pid).children() if "spawn_main" in " ".join(child.cmdline())]
        return []

    async def get(self, path):
        """The status and text of one of its web pages."""
        async with aiohttp.request("GET", self.url + path) as response:
            return response.status, await response.text()

    async def is_ready(self):
        return (await self.get("/readyz"))[0] == 200

    async def says(self, words, patience=PATIENCE_S):
        try:
            await eventually(lambda: words in self.output or not self.running, patience)
        finally:
            assert words in self.output, self.output

    async def exit_code(self, patience=PATIENCE_S):
        return await asyncio.wait_for(self._child.wait(), patience)

    async def stop(self, how=signal.SIGTERM):
        if self.running:
            self._child.send_signal(how)
        return await self.exit_code()

    async def kill(self):
        await self.stop(signal.SIGKILL)


@asynccontextmanager
async def started(*arguments, environment=None, program=None):
    """`auxcord ARGUMENTS`, from this checkout unless `program` is another command line. It is killed on leaving."""
    own = {} if program else {"PYTHONPATH": str(CHECKOUT)}
    variables = os.environ | own | {"AUXCORD_OFFLINE": "1"} | (environment or {})
    command = [*(program or [sys.executable, "-m", "bot"]), *arguments]
    with tempfile.NamedTemporaryFile() as log:
        child = await asyncio.create_subprocess_exec(*map(str, command), env=variables, stdout=log, stderr=log)
        process = Process(child, Path(log.name))
        try:
            yield process
        finally:
            await process.kill()


@asynccontextmanager
async def running_bot(discord, *, ready=True, program=None, **environment):
    """`auxcord run` against a loopback Discord. Unless `ready` is false, it is recording when this yields."""
    variables = discord.environment | {"AUXCORD_WEB_PORT": "0"} | environment
    async with started("run", environment=variables, program=program) as process:
        if ready:
            await process.says(READY)
        yield process
