import pytest

from tests.support.gateway import loopback_discord
from tests.support.listeners import GUILD, MEMBERS


@pytest.fixture
async def discord():
    async with loopback_discord({GUILD: MEMBERS}) as running:
        yield running
