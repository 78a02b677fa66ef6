"""Keeps a benchmark away from the installation in whose folder it runs."""

from pathlib import Path


def stored_in(folder):
    """The variables that put all data in the folder. An empty URL would give way to the one in `.env`."""
    database = Path(folder, "auxcord.db").resolve()
    return {"AUXCORD_DATA_DIR": str(folder), "AUXCORD_DATABASE_URL": f"sqlite:///{database}"}
