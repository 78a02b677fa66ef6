"""Throwaway databases on a PostgreSQL server."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from sqlalchemy import make_url


@contextmanager
def new_database(server_url):
    name = f"auxcord_test_{secrets.token_hex(6)}"
    execute(server_url, f"CREATE DATABASE {name}")
    try:
        yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    finally:
        execute(server_url, f"DROP DATABASE {name} WITH (FORCE)")


def execute(url, statement):
    import asyncpg

    async def run():
        connection = await asyncpg.connect(url)
        await connection.execute(statement)
        await connection.close()

    with ThreadPoolExecutor(1) as apart:  # the caller may have an event loop of its own
        apart.submit(asyncio.run, run()).result()
