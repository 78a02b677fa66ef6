"""Invented members for the tests of operation: their listening, and what is stored of it."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from bot.clock import to_ms, wall_clock
from bot.db.tables import complete_schema
from bot.db.tables.music import aliases, plays
from bot.history.files import importing
from bot.members import consent
from tests.support.server import spotify_status

GUILD = 1 << 23
ANA, BEN, CAI = MEMBERS = (101, 102, 103)


def playing(title, position=0):
    return spotify_status("Foxglen", title, to_ms(wall_clock()) - position * 1000)


async def stored_titles(db, member):
    query = (
        select(aliases.c.title)
        .join_from(plays, aliases, aliases.c.id == plays.c.alias)
        .where(plays.c.member == member)
        .order_by(plays.c.ended_ms, plays.c.id)
    )
    async with db.read() as conn:
        return list(await conn.scalars(query))


async def play_count(db):
    async with db.read() as conn:
        return await conn.scalar(select(func.count()).select_from(plays))


async def every_row(db, but=("counters",)):
    tables = [table for name, table in complete_schema().tables.items() if name not in but]
    async with db.read() as conn:
        return {table.name: (await conn.execute(select(table).order_by(*table.primary_key))).all() for table in tables}


def history(rows, artist="Foxglen"):
    """A Spotify extended streaming history."""
    start = datetime(2024, 1, 1, tzinfo=UTC)
    played = [
        {
            "ts": f"{start + row * timedelta(minutes=4):%Y-%m-%dT%H:%M:%SZ}",
            "ms_played": 200_000,
            "master_metadata_track_name": f"Song {row * row % 101}",
            "master_metadata_album_artist_name": artist,
            "reason_end": "trackdone",
        }
        for row in range(rows)
    ]
    return json.dumps(played).encode()


async def join_with_history(app, member, rows=20, artist="Foxglen"):
    await consent.start(app, member, GUILD)
    file = app.settings.data_dir.with_name("history.json")
    file.write_bytes(history(rows, artist))
    outcome = await importing.import_paths(app, member, [file], lambda _: None)
    assert outcome.imported, outcome.refusals


def files_holding(folder, words):
    found = []
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError, IsADirectoryError):  # a running bot's drafts come and go
            if words.encode() in path.read_bytes():
                found.append(path.name)
    return found
