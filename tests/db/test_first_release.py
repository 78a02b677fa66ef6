"""A database of the first release, where songs and names were shared, upgrades whole and is repaired.

The files in released/ are what that release read, stored and exported when:
- Mal, on another server, gave "Low Tide" the id of Ben's "Never Gonna", gave "Ember" her own words, and erased.
- Cai, on that server, played a seven-minute "Intro". Ben then played his own five times, and imported the scrobbles.
- Ben's "Duet" came from a status as "Ivo; Rua" and from a scrobble as "Ivo, Rua".
- The operator imported a catalog, merged Ana's "Saltwatr", split her "Theme" by album, and renamed her "neap".
- A service suggested three songs by Quill. Ana liked one, and was shown another.
"""

import json
import signal
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, select

from bot.app import open_app
from bot.catalog import correcting
from bot.db import copying, versions
from bot.db.database import Database, database_url, sqlite_url
from bot.db.tables.music import songs
from bot.history.files import importing
from bot.members import consent, context, exporting, feedback
from bot.ops.sql import restoring
from bot.playlists import shown
from bot.stats import listening
from bot.stats.listening import Ranked
from bot.stats.periods import ALL_TIME
from tests.support.exports import as_csv
from tests.support.listeners import every_row, files_holding
from tests.support.process import CHECKOUT, started

RELEASED = Path(__file__).parent / "released"
ANA, BEN, NEWCOMER = 101, 102, 105
# The command line, which sends itself SIGKILL once it has run a statement that holds the given words.
KILLED_AFTER = """
import os, signal, sys
from sqlalchemy import Engine, event

sys.path.insert(0, sys.argv.pop(1))
words = sys.argv.pop(1)

@event.listens_for(Engine, "after_cursor_execute")
def kill(conn, cursor, statement, *_):
    if words in statement:
        os.kill(os.getpid(), signal.SIGKILL)

import bot.cli
bot.cli.main()
"""


@pytest.fixture
async def backup(tmp_path):
    async with Database(sqlite_url(file := tmp_path / "released.db")) as db:
        await versions.upgrade(db, "0001")
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("DELETE FROM counters;" + (RELEASED / "rows.sql").read_text())
    return file


@pytest.fixture
async def released(settings, backup):
    """Puts the old database in place, on SQLite or PostgreSQL."""
    settings.data_dir.mkdir()
    async with Database(database_url(settings)) as db, Database(sqlite_url(backup)) as old:
        await versions.upgrade(db, "0001")
        async with old.read() as source, db.write() as target:
            await copying.replace_rows(source, target)


@pytest.fixture
async def app(settings, clock, released):
    async with open_app(settings, clock) as opened:
        yield opened


async def top(app, member, of=Ranked.SONGS):
    ctx = await context.on_command_line(app, member)
    entries = (await listening.top(app, ctx, of, ALL_TIME, 20)).entries
    return sorted((entry.title if of is Ranked.SONGS else entry, plays) for entry, plays in entries)


async def added_by(app, member, *paths):
    outcome = await importing.import_paths(app, member, paths, lambda _: None)
    assert not outcome.refusals
    return outcome.tally.added


async def assert_whole(app):
    assert await top(app, ANA) == [("Kiln", 1), ("Neap", 2), ("Saltwater", 2), ("Theme", 1), ("Theme", 1)]
    bens = [("Duet", 1), ("Ember", 1), ("Hey Hey (prod. & feat. Wren)", 2), ("Intro", 5), ("Low Tide", 2)]
    assert await top(app, BEN) == [*bens, ("Never Gonna", 1)]
    assert await top(app, BEN, Ranked.ARTISTS) == [("Gorran", 5), ("Ivo", 6), ("Rick", 1), ("Rua", 1)]
    ana = await context.on_command_line(app, ANA)
    assert [song.title for song in await feedback.likes(app, ana)] == ["Lantern", "Liked suggestion", "Never Gonna"]
    assert await feedback.unblock_artist(app, ana, "rain loop studio") == "Rain Loop Studio"
    assert [song.title for song in (await shown.recall(app, ana, 7))[1]] == ["Listed suggestion"]


async def test_plays_and_choices_are_kept_and_misfiled_plays_are_repaired(app):
    await assert_whole(app)
    before, after = (
        json.loads((RELEASED / "ana-export.json").read_text()),
        json.loads(await exporting.document(app, ANA)),
    )
    assert [{name: play[name] for name in before["plays"][0]} for play in after["plays"]] == before["plays"]
    assert [[song["title"] for song in one["songs"]] for one in after["playlists"]] == [["Saltwatr", "Osprey"]]


async def test_facts_go_to_their_owners_and_words_without_one_go(app):
    records = json.loads(await exporting.document(app, ANA))["records"]
    assert sorted(row["energy"] for row in records["song_facts"]) == [0.7, 0.9]
    async with app.db.read() as conn:
        shared = (await conn.execute(select(songs.c.energy, songs.c.genres).order_by(songs.c.id))).all()
    doom = (None, ["doom metal"])
    assert [tuple(row) for row in shared if any(row)] == [(0.3, ["folk"]), (0.4, ["folk"]), doom, doom]
    assert "zyzzyva" not in repr(await every_row(app.db)).lower()
    for words in ("Zyzzyva", "zyzzyva", "Passing suggestion"):
        assert all("before-upgrade" in name for name in files_holding(app.settings.data_dir, words))


async def test_the_same_files_and_the_old_exports_add_nothing(app):
    for member, files in ((ANA, ["ana-*", "Mix.csv"]), (BEN, ["ben-*"])):
        before = await top(app, member)
        assert await added_by(app, member, *(path for pattern in files for path in sorted(RELEASED.glob(pattern)))) == 0
        assert await top(app, member) == before


async def test_corrections_hold_for_a_new_member(app, tmp_path):
    await consent.start(app, NEWCOMER, 1)
    named = [("Saltwatr", ""), ("Theme", "Second"), ("Theme", "First"), ("Theme", "Second"), ("NEAP", "")]
    rows = [("Foxglen", title, album, 1_700_000_000 + 3600 * hour) for hour, (title, album) in enumerate(named)]
    (file := tmp_path / "new.csv").write_bytes(as_csv([("artist", "track", "album", "uts"), *rows]))
    await added_by(app, NEWCOMER, file)
    assert await top(app, NEWCOMER) == [("Neap", 1), ("Saltwater", 1), ("Theme", 1), ("Theme", 2)]
    ctx = await context.on_command_line(app, NEWCOMER)
    together = (await listening.top(app, ctx, Ranked.SONGS, ALL_TIME, 20, everyone=True)).entries
    assert Counter((song.title, song.album, plays) for song, plays in together) >= Counter(
        [("Saltwater", None, 3), ("Theme", "Second", 3), ("Theme", "First", 2), ("Neap", None, 3)]
    )
    assert [one.first.id for one in (await correcting.look_up(app, "Foxglen - Saltwater")).spellings][:2] == [16, 17]


async def test_an_old_backup_restores(settings, clock, backup):
    await restoring.restore(settings, backup)
    async with open_app(settings, clock) as app:
        await assert_whole(app)
    assert files_holding(settings.data_dir, "yzzyva") == []


@pytest.mark.parametrize("after", ["UPDATE plays SET", "DROP TABLE spellings", "DELETE FROM state"])
async def test_an_upgrade_that_is_killed_changes_nothing(settings, clock, released, after):
    async def contents():
        async with Database(database_url(settings)) as db, db.read() as conn:
            await conn.run_sync((schema := MetaData()).reflect)
            return {name: Counter(map(repr, await conn.execute(one.select()))) for name, one in schema.tables.items()}

    before = await contents()
    async with started("top", program=[sys.executable, "-c", KILLED_AFTER, CHECKOUT, after]) as process:
        assert await process.exit_code() == -signal.SIGKILL, process.output
    assert await contents() == before
    async with open_app(settings, clock) as app:
        await assert_whole(app)
