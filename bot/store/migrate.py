"""Opening the database, which brings its schema up to date."""

from importlib.resources import files
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from bot.errors import UserError
from bot.settings import Settings
from bot.store import state
from bot.store.database import Database, database_url

# The wheel carries the migrations inside the package; a checkout has them beside it.
PACKAGE = Path(str(files("bot")))
MIGRATIONS = PACKAGE / "migrations" if (PACKAGE / "migrations").is_dir() else PACKAGE.parent / "migrations"


async def open_database(settings: Settings) -> Database:
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    db = Database(database_url(settings))
    try:
        if db.file and not db.file.exists():
            db.file.touch(mode=0o600)  # SQLite gives its log the same permissions
        await migrate(db)
    except BaseException:
        await db.close()
        raise
    return db


def known_versions() -> list[str]:
    """Oldest first. Read from the file names, because importing Alembic would slow every command down."""
    return sorted(script.name.partition("_")[0] for script in (MIGRATIONS / "versions").glob("[0-9]*.py"))


async def migrate(db: Database) -> None:
    async with db.read() as conn:
        stored = await conn.run_sync(stored_version)
    if stored == known_versions()[-1]:
        return
    if stored is not None and stored not in known_versions():
        raise UserError(
            "This database was written by a newer Auxcord and is left untouched. Upgrade Auxcord to use it."
        )
    async with db.write() as conn:
        await conn.run_sync(_upgrade)
        await state.renew_identity(conn)


def stored_version(conn: Connection) -> str | None:
    if not inspect(conn).has_table("alembic_version"):
        return None
    version: str | None = conn.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def _upgrade(conn: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
