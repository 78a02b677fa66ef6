"""Storage faults that an operator can mend, in plain words."""

import errno

from sqlalchemy.exc import DBAPIError

DISK_FULL = "The disk that holds Auxcord's data is full. Free some space and try again; nothing stored is lost."
DAMAGED = "The database file is damaged, or is not Auxcord's. Put a backup back with `auxcord restore`."
SQLITE_FAULTS = {
    "SQLITE_BUSY": "Another program has locked the database. Try again once it has finished; nothing is lost.",
    "SQLITE_FULL": DISK_FULL,
    "SQLITE_IOERR": "The database cannot be written or read. Check that its disk works and has free space.",
    "SQLITE_CANTOPEN": "The database file cannot be opened. Check that its folder exists and may be written to.",
    "SQLITE_READONLY": "The database file is read-only. Check its owner and permissions.",
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": DAMAGED,
}


def explain(error: BaseException) -> str | None:
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return DISK_FULL
    name = getattr(error.orig if isinstance(error, DBAPIError) else error, "sqlite_errorname", "")
    return next((words for fault, words in SQLITE_FAULTS.items() if name.startswith(fault)), None)
