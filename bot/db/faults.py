"""Storage faults that an operator can mend, in plain words."""

import errno

LOCKED = "Another program has locked the database. Try again once it has finished; nothing is lost."
DISK_FULL = "The disk that holds Auxcord's data is full. Free some space and try again; nothing stored is lost."
DAMAGED = "The database file is damaged, or is not Auxcord's. Put a backup back with `auxcord restore`."
UNREACHABLE = "PostgreSQL cannot be reached. Check that it is running, and that AUXCORD_DATABASE_URL is right."

# By the start of SQLite's error name or PostgreSQL's SQLSTATE.
FAULTS = {
    "SQLITE_BUSY": LOCKED,
    "SQLITE_FULL": DISK_FULL,
    "SQLITE_IOERR": "The database cannot be written or read. Check that its disk works and has free space.",
    "SQLITE_CANTOPEN": "The database file cannot be opened. Check that its folder exists and may be written to.",
    "SQLITE_READONLY": "The database file is read-only. Check its owner and permissions.",
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": DAMAGED,
    "08": UNREACHABLE,
    "28": "PostgreSQL refused the user or password in AUXCORD_DATABASE_URL.",
    "3D000": "PostgreSQL has no database of the name in AUXCORD_DATABASE_URL. Create it with `createdb`.",
    "42501": "The PostgreSQL user lacks a permission. Make it the owner of Auxcord's database.",
    "53100": DISK_FULL,
    "53300": "PostgreSQL has no connection to spare. Raise its max_connections.",
    "55P03": LOCKED,
    "57P": UNREACHABLE,
}


class Unreachable(OSError):
    """No connection could be made to the database server."""


def explain(error: BaseException) -> str | None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, Unreachable) or getattr(error, "connection_invalidated", False):
        return UNREACHABLE
    cause = getattr(error, "orig", error)  # SQLAlchemy wraps the driver's error
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    return next((words for start, words in FAULTS.items() if code.startswith(start)), None)
