import pytest
from sqlalchemy.exc import DBAPIError

from bot.errors import UserError
from bot.settings import Settings
from bot.store.database import Database, database_url
from bot.store.running import sole_bot


async def test_a_shard_has_one_bot_until_that_one_stops(postgres_url):
    url = database_url(Settings(database_url=postgres_url))
    async with sole_bot(url, "taken", [0, 1]), sole_bot(url, "taken", [2]):
        with pytest.raises(UserError, match="taken"):
            async with sole_bot(url, "taken", [3, 1]):
                pass
    async with sole_bot(url, "taken", range(4)):
        pass


async def test_a_shard_is_taken_again_after_its_connection_was_lost(postgres_url):
    url = database_url(Settings(database_url=postgres_url))
    async with sole_bot(url, "taken", [0]) as retake:
        async with Database(url) as db, db.read() as conn:
            await conn.exec_driver_sql(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid != pg_backend_pid()"
            )
        with pytest.raises(DBAPIError):
            await retake()
        async with sole_bot(url, "taken", [0]):
            with pytest.raises(UserError, match="taken"):
                await retake()
        await retake()
        with pytest.raises(UserError, match="taken"):
            async with sole_bot(url, "taken", [0]):
                pass
