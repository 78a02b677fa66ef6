"""Corrects what was stored from a file that is now read differently: by a later release, or in another time zone."""

from collections.abc import Sequence

from bot.history.files.contents import Contents
from bot.history.files.parts import File
from bot.history.sql.origins import Origin

SAID = ("playlist", "artist", "title", "album", "spotify_id", "duration_ms", "ended_ms", "played_ms", "skipped")


def digest(file: File, read: Sequence[Contents]) -> str:
    """Names a file and one reading of it, as FILE:READING. The first release stored only FILE."""
    reading = sum(int(one.select(*SAID).rows.hash_rows().sum()) for one in read if one.rows.height)
    return f"{file.digest}:{reading:x}"


def earlier_readings(stored: Sequence[Origin], current: str) -> list[Origin]:
    """The origins that hold the same file, read in another way. Undo them once this reading is stored."""
    file = current.partition(":")[0]
    return [one for one in stored if one.digest and one.digest != current and one.digest.partition(":")[0] == file]
