"""A throwaway PostgreSQL server on loopback, with default settings, so every commit waits for the disk."""

import asyncio
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from tests.support.process import eventually

OWNER = "postgres" if os.name == "posix" and os.geteuid() == 0 else None  # PostgreSQL refuses to run as root


def programs():
    """The folder of PostgreSQL's programs, or None. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).parent


class PostgresServer:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self._folder, self._password, self.process = folder, secrets.token_hex(), None
        self.url = f"postgresql://postgres:{self._password}@127.0.0.1:{self._port}/postgres"

    @property
    def log(self):
        return (self._folder / "log").read_text()

    async def create(self):
        (self._folder / "password").write_text(self._password)
        login = "--username=postgres", "--auth=scram-sha-256", "--pwfile=password"
        initdb = await self._spawn("initdb", "-D", "data", *login, "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        assert await initdb.wait() == 0, self.log

    async def start(self):
        """Returns once it accepts connections."""
        starts = self.log.count(ready := "ready to accept connections")
        address = "-h", "127.0.0.1", "-p", str(self._port), "-k", ""
        self.process = await self._spawn("postgres", "-D", "data", *address, "--log_min_duration_statement=1s")
        await eventually(lambda: self.log.count(ready) > starts)

    async def crash(self):
        """Stop without a checkpoint, so that the next start has to recover from the write-ahead log."""
        if self.process and self.process.returncode is None:
            self.process.send_signal(signal.SIGQUIT)
            await self.process.wait()

    async def _spawn(self, program, *arguments):
        with (self._folder / "log").open("a") as log:
            return await asyncio.create_subprocess_exec(
                programs() / program, *arguments, cwd=self._folder, user=OWNER, stdout=log, stderr=subprocess.STDOUT
            )


@asynccontextmanager
async def own_postgres():
    with tempfile.TemporaryDirectory(prefix="auxcord-postgres.") as folder:
        if OWNER:
            shutil.chown(folder, OWNER)
        server = PostgresServer(Path(folder))
        await server.create()
        try:
            await server.start()
            yield server
        finally:
            await server.crash()
