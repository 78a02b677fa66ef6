from contextlib import AsyncExitStack
from urllib.parse import parse_qsl, urlsplit

import pytest
from sqlalchemy import make_url

from bot.db import postgresql
from bot.db.database import Database, database_url
from bot.db.opening import open_database
from bot.errors import UserError
from bot.settings import Settings

# Every keyword of libpq's that needs no file, Kerberos or second server, with a usual value.
LIBPQ_OPTIONS = (
    "sslmode=require&channel_binding=require",
    "channel_binding=prefer&sslmode=disable&gssencmode=disable&gssdelegation=0&require_auth=none",
    "connect_timeout=10&keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3&tcp_user_timeout=9",
    "client_encoding=UTF8&fallback_application_name=x&target_session_attrs=read-write&load_balance_hosts=disable",
    "sslcompression=0&sslsni=1&sslcertmode=allow&sslnegotiation=postgres&ssl_min_protocol_version=TLSv1.2",
    "sslmode=verify-full&sslrootcert=system&min_protocol_version=3.0&krbsrvname=postgres",
    "ssl=require",
)


def with_options(url, options):
    return Settings(database_url=f"{url}{'&' if '?' in url else '?'}{options}")


@pytest.mark.parametrize("options", LIBPQ_OPTIONS)
async def test_an_address_with_libpq_options_connects(postgres_url, options):
    async with Database(database_url(with_options(postgres_url, options))) as db, db.read() as conn:
        assert (await conn.exec_driver_sql("SHOW application_name")).scalar() == "auxcord"


async def test_a_dozen_readers_at_once_reuse_their_connections(postgres_url):
    async def server_processes():
        async with AsyncExitStack() as held:
            readers = [await held.enter_async_context(db.read()) for _ in range(12)]
            return {(await conn.exec_driver_sql("SELECT pg_backend_pid()")).scalar() for conn in readers}

    async with Database(database_url(Settings(database_url=postgres_url))) as db:
        assert await server_processes() == await server_processes()


async def test_options_for_the_server_reach_it(postgres_url):
    settings = with_options(postgres_url, "application_name=my%20bot&options=-c%20statement_timeout%3D7min")
    async with await open_database(settings) as db, db.read() as conn:
        shown = [await conn.exec_driver_sql(f"SHOW {name}") for name in ("application_name", "statement_timeout")]
    assert [each.scalar() for each in shown] == ["my bot", "7min"]


@pytest.mark.parametrize("options", ["sslmoed=require", "sslmode=sometimes", "target_session_attrs=none"])
async def test_a_mistyped_option_is_named(postgres_url, options):
    with pytest.raises(UserError, match=f"AUXCORD_DATABASE_URL is not valid.*{options.partition('=')[0]}"):
        await open_database(with_options(postgres_url, options))


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        ("sslmode=require", "require"),
        ("ssl=true", "require"),
        ("channel_binding=require", "require"),
        ("channel_binding=require&sslmode=verify-full", "verify-full"),
        ("channel_binding=prefer", None),
    ],
)
def test_an_address_that_asks_for_encryption_gets_it(options, mode):
    dsn = postgresql.connect_arguments(make_url(f"postgresql://host/name?{options}"))["dsn"]
    assert dict(parse_qsl(urlsplit(dsn).query)).get("sslmode") == mode
