import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from bot.settings import Settings
from bot.store.migrate import open_database

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


class ManualClock:
    def __init__(self):
        self.now = datetime(2026, 6, 1, 18, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **amount):
        self.now += timedelta(**amount)


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    """No test sees the developer's settings, `.env` or data, or calls a real service."""
    for name in [name for name in os.environ if name.startswith(("AUXCORD_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AUXCORD_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("AUXCORD_OFFLINE", "1")
    monkeypatch.chdir(tmp_path)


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
