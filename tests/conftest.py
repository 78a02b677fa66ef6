import json
import os
import sqlite3
import sys
from contextlib import closing, nullcontext
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from bot.app import open_app
from bot.cli import main
from bot.db import state, versions
from bot.db.opening import open_database
from bot.history.files import capped
from bot.settings import Settings
from tests.support.postgres import new_database
from tests.support.server import running_server

pytest_plugins = ["tests.support.services", "tests.support.spotify"]

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


class ManualClock:
    def __init__(self):
        self.now = datetime(2026, 6, 1, 18, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **amount):
        self.now += timedelta(**amount)


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="use TEST_POSTGRES_URL wherever SQLite would be used")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only: is about the SQLite file, so --postgres skips it")
    config.addinivalue_line("markers", "capped_reading: reads members' files in a real worker, as the bot does")


@pytest.fixture(autouse=True)
def reading_in_this_process(request, monkeypatch):
    """Starting a worker for each file would add minutes to the suite."""

    class InThisProcess(nullcontext):
        start = close = staticmethod(lambda: None)

        async def __aenter__(self):
            return self

        async def run(self, work, *arguments, what):
            return work(*arguments)

    if not request.node.get_closest_marker("capped_reading"):
        monkeypatch.setattr(capped, "reading_worker", InThisProcess)


@pytest.fixture(scope="session")
def new_sqlite_database():
    """In memory, and empty until a test has migrated one."""
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
        yield database


@pytest.fixture(autouse=True)
def migrating_once(request, monkeypatch, new_sqlite_database):
    """Outside tests/db, a new SQLite database is a copy of the first. Migrating each would add minutes to the suite."""
    migrate = versions.upgrade

    async def upgrade(db, version="head"):
        if not db.file or version != "head" or await versions.stored(db):
            await migrate(db, version)
            return
        with closing(sqlite3.connect(db.file)) as file:
            if new_sqlite_database.execute("SELECT 1 FROM sqlite_master").fetchone():
                new_sqlite_database.backup(file)
            else:
                await migrate(db)
                file.backup(new_sqlite_database)
        async with db.write() as conn:
            await state.renew_identity(conn)

    if request.path.parent.name != "db":
        monkeypatch.setattr(versions, "upgrade", upgrade)


@pytest.fixture(autouse=True)
def own_environment(request, monkeypatch, tmp_path):
    """No test sees the developer's settings, `.env` or data, or calls a real service."""
    for name in [name for name in os.environ if name.startswith(("AUXCORD_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AUXCORD_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("AUXCORD_OFFLINE", "1")
    monkeypatch.chdir(tmp_path)
    if request.config.getoption("postgres") and {"settings", "auxcord", "discord"} & set(request.fixturenames):
        if request.node.get_closest_marker("sqlite_only"):
            pytest.skip("this test is about SQLite")
        monkeypatch.setenv("AUXCORD_DATABASE_URL", request.getfixturevalue("postgres_url"))


@pytest.fixture
def postgres_url():
    """A new, empty PostgreSQL database. TEST_POSTGRES_URL names a server where one may be made."""
    if not os.environ.get("TEST_POSTGRES_URL"):
        pytest.skip("set TEST_POSTGRES_URL to run this test")
    with new_database(os.environ["TEST_POSTGRES_URL"]) as url:
        yield url


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
def settings(own_environment):
    return Settings.load()


@pytest.fixture
async def db(settings):
    database = await open_database(settings)
    yield database
    await database.close()


@pytest.fixture(scope="session")
def real_data():
    """Real exports and listening, which may not be shipped. REAL_DATA names the folder."""
    if not os.environ.get("REAL_DATA"):
        pytest.skip("set REAL_DATA to a folder of real exports to run this test")
    return Path(os.environ["REAL_DATA"])


@pytest.fixture
async def app(settings, clock):
    async with open_app(settings, clock) as opened:
        yield opened


@pytest.fixture
async def server(app):
    """The real bot on a simulated Discord server. See tests/support/server.py."""
    async with running_server(app) as running:
        yield running


@pytest.fixture
def auxcord(monkeypatch, capsys):
    """Runs the command line in this process. Not for async tests: it starts its own event loop."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["auxcord", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        out, err = capsys.readouterr()
        code = exit_.value.code
        return Outcome(1, out, err + code) if isinstance(code, str) else Outcome(code, out, err)

    return run
