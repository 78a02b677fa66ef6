import pytest

from bot.errors import UserError
from bot.settings import Settings
from bot.store.database import database_url
from bot.store.running import sole_bot


async def test_a_shard_has_one_bot_until_that_one_stops(postgres_url):
    url = database_url(Settings(database_url=postgres_url))
    async with sole_bot(url, "taken", [0, 1]), sole_bot(url, "taken", [2]):
        with pytest.raises(UserError, match="taken"):
            async with sole_bot(url, "taken", [3, 1]):
                pass
    async with sole_bot(url, "taken", range(4)):
        pass
