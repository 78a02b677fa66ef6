"""Alembic's entry point. Auxcord passes its own connection; the `alembic` command works on a scratch database."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import Connection, create_engine

from bot.db.tables import Instant, complete_schema


def render_plainly(kind: str, item: Any, _context: Any) -> str | Literal[False]:
    """Keep Auxcord's own types out of migrations, which must still run after those types change."""
    return "sa.BigInteger()" if kind == "type" and isinstance(item, Instant) else False


def run(connection: Connection) -> None:
    context.configure(connection, target_metadata=complete_schema(), render_item=render_plainly)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with create_engine(f"sqlite:///{context.get_x_argument(as_dictionary=True)['scratch']}").begin() as scratch:
        run(scratch)
