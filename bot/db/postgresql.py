"""Connecting to PostgreSQL by the addresses that hosting services hand out, which are written for libpq."""

from typing import Any
from urllib.parse import quote, urlencode

from sqlalchemy import URL, Dialect, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.db.faults import Unreachable
from bot.errors import UserError

# asyncpg reads most of libpq's options, and sends the rest to the server as settings. These are neither.
IGNORED = {
    *("channel_binding", "client_encoding", "connect_timeout", "fallback_application_name", "gssdelegation"),
    *("gssencmode", "hostaddr", "keepalives", "keepalives_count", "keepalives_idle", "keepalives_interval"),
    *("load_balance_hosts", "max_protocol_version", "min_protocol_version", "require_auth", "requirepeer"),
    *("sslcertmode", "sslcompression", "sslcrldir", "sslkeylogfile", "sslsni", "tcp_user_timeout"),
}
ENCRYPTED = ("require", "verify-ca", "verify-full")


def engine(url: URL, wait_s: int, **options: Any) -> AsyncEngine:
    """`wait_s` is how long to wait for a connection or a lock."""
    # The keepalive frees the locks of a machine that has vanished.
    on_server = {"lock_timeout": f"{wait_s}s", "tcp_keepalives_idle": "30"}
    arguments = connect_arguments(url) | {"timeout": wait_s, "server_settings": on_server}
    made = create_async_engine(url.set(query={}), pool_pre_ping=True, connect_args=arguments, **options)
    event.listen(made.sync_engine, "do_connect", _connect)
    return made


def connect_arguments(url: URL) -> dict[str, Any]:
    """The address's options as asyncpg's arguments. Its user, host and database are SQLAlchemy's to pass."""
    given = {name: ",".join(values) for name, values in url.normalized_query.items()}
    options = {"application_name": "auxcord"} | {name: given[name] for name in given.keys() - IGNORED}
    arguments: dict[str, Any] = {}
    if "ssl" in options:
        options["sslmode"] = options.pop("ssl").replace("true", "require")
    if "hostaddr" in given and not url.host:
        options.setdefault("host", given["hostaddr"])
    if given.get("channel_binding") == "require" and options.get("sslmode") not in ENCRYPTED:
        options["sslmode"] = "require"  # asyncpg has no channel binding, but the encryption that it implies is kept
    if options.get("sslrootcert") == "system":
        del options["sslrootcert"]
        arguments["ssl"] = True  # which checks the server against the system's certificates
    return arguments | {"dsn": f"postgresql://?{urlencode(options, quote_via=quote)}"}


def _connect(dialect: Dialect, _record: Any, arguments: Any, options: Any) -> Any:
    import asyncpg  # an optional dependency

    try:
        return dialect.connect(*arguments, **options)
    except OSError as error:  # which would pass for any other network fault
        raise Unreachable(str(error)) from error
    except dialect.loaded_dbapi.Error as error:
        mistakes = (asyncpg.ClientConfigurationError, asyncpg.UndefinedObjectError, asyncpg.InvalidParameterValueError)
        if isinstance(error.__cause__, mistakes):
            raise UserError(f"An option in AUXCORD_DATABASE_URL is not valid: {error.__cause__}.") from None
        raise
