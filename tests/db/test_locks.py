import asyncio

import pytest
from sqlalchemy.exc import DBAPIError

from bot.db import faults, file_locks
from bot.db.database import Database, database_url
from bot.db.locks import single_instance
from bot.errors import UserError
from bot.settings import Settings


async def test_a_shard_has_one_bot_until_that_one_stops(postgres_url):
    url = database_url(Settings(database_url=postgres_url))
    async with single_instance(url, "taken", [0, 1]), single_instance(url, "taken", [2]):
        with pytest.raises(UserError, match="taken"):
            async with single_instance(url, "taken", [3, 1]):
                pass
    async with single_instance(url, "taken", range(4)):
        pass


async def test_a_shard_is_taken_again_after_its_connection_was_lost(postgres_url):
    url = database_url(Settings(database_url=postgres_url))
    async with single_instance(url, "taken", [0]) as retake:
        async with Database(url) as db, db.read() as conn:
            await conn.exec_driver_sql(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid != pg_backend_pid()"
            )
        with pytest.raises(DBAPIError) as lost:
            await retake()
        assert faults.explain(lost.value) == faults.UNREACHABLE
        async with single_instance(url, "taken", [0]):
            with pytest.raises(UserError, match="taken"):
                await retake()
        await retake()
        with pytest.raises(UserError, match="taken"):
            async with single_instance(url, "taken", [0]):
                pass


async def test_a_waiting_writer_goes_before_one_who_writes_again(tmp_path):
    lock, order = tmp_path / "write.lock", []

    async def write(name):
        async with file_locks.holding(lock, 30):
            order.append(name)

    async with file_locks.holding(lock, 30):
        waiting = asyncio.create_task(write("waiting"))
        await asyncio.sleep(0)
    await write("again")
    await waiting
    assert order == ["waiting", "again"]
