"""The schema's versions, and moving a database between them."""

from importlib.resources import files
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from bot.catalog.sql import rematching
from bot.db import state
from bot.db.database import Database
from bot.errors import UserError

# The wheel carries the migrations inside the package; a checkout has them beside it.
PACKAGE = Path(str(files("bot")))
MIGRATIONS = PACKAGE / "migrations" if (PACKAGE / "migrations").is_dir() else PACKAGE.parent / "migrations"


def known() -> list[str]:
    """Oldest first. Read from the file names, because importing Alembic would slow every command down."""
    return sorted(script.name.partition("_")[0] for script in (MIGRATIONS / "versions").glob("[0-9]*.py"))


async def stored(db: Database, what: str = "database") -> str | None:
    """None for a database that Auxcord has never used. One from a newer Auxcord is refused."""
    async with db.read() as conn:
        version = await conn.run_sync(_version)
    if version is not None and version not in known():
        raise UserError(f"This {what} was written by a newer Auxcord and is left untouched. Upgrade Auxcord to use it.")
    return version


async def upgrade(db: Database, version: str = "head") -> None:
    """In one transaction, so that a crash leaves the old version whole."""
    # SQLite alters a table by replacing it, and dropping the old one must not cascade.
    async with Database(db.url, foreign_keys=False) as loose, loose.write() as conn:
        await conn.run_sync(_run_alembic, version)
        if version == "head":
            await rematching.rematch_if_asked(conn)
        await state.renew_identity(conn)


def _version(conn: Connection) -> str | None:
    if not inspect(conn).has_table("alembic_version"):
        return None
    version: str | None = conn.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def _run_alembic(conn: Connection, version: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, version)
