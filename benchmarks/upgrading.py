"""How long the upgrade of a first-release database takes.

python -m benchmarks.upgrading [PLAYS]    a million by default: 20,000 a member, from two sources, of 4,000 songs each
"""

import asyncio
import resource
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.measuring import size
from bot.db import versions
from bot.db.database import Database, sqlite_url

PLAYS_EACH = size(20_000, 200)
NUMBERS = "WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {})".format


def fill(file, plays):
    """A fifth of the plays were also scrobbled."""
    members, songs = plays // PLAYS_EACH, min(plays // 10, 500_000)
    member, song = f"(n / {PLAYS_EACH} + 1)", f"((n / {PLAYS_EACH} * 1009 + n % {PLAYS_EACH // 5} * 7) % {songs} + 1)"
    with closing(sqlite3.connect(file)) as db:
        db.executescript(f"""
            PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;
            {NUMBERS(members)} INSERT INTO members (id, started_at, paused) SELECT n + 1, 0, 0 FROM numbers;
            INSERT INTO origins SELECT 2 * id - 1, id, 'spotify-extended', 'file', 0, NULL, 1 FROM members;
            INSERT INTO origins SELECT 2 * id, id, 'lastfm', 'name', 0, NULL, 1 FROM members;
            {NUMBERS(songs)} INSERT INTO songs (id, artist, title, artist_key, public, revision, spotify_id)
                SELECT n + 1, 'Band ' || (n / 12), 'Song ' || n, 'band' || (n / 12), 0, 0, printf('%022d', n)
                FROM numbers;
            INSERT INTO spellings SELECT id, id, artist_key || '|song' || (id - 1), artist, title, 'Album ' || (id / 6),
                spotify_id, NULL FROM songs;
            {NUMBERS(plays)} INSERT INTO plays SELECT n + 1, {member}, {song},
                1500000000000 + n % {PLAYS_EACH} * 200000, 200000, 0, 'spotify-extended', {song} FROM numbers;
            INSERT INTO reports SELECT id, 2 * member - 1, ended_ms, played_ms, 0, spelling, NULL, NULL FROM plays;
            INSERT INTO reports SELECT id, 2 * member, ended_ms - played_ms, NULL, NULL, spelling, NULL, NULL FROM plays
                WHERE id % 5 = 0;
        """)


async def main(plays):
    with tempfile.TemporaryDirectory() as folder:
        async with Database(sqlite_url(file := Path(folder, "auxcord.db"))) as db:
            await versions.upgrade(db, "0001")
            fill(file, plays)
            began, cpu = time.perf_counter(), time.process_time()
            await versions.upgrade(db)
            seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{plays:,} plays: {seconds:.0f} s, {cpu:.0f} s CPU, at most {megabytes:.0f} MB")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else size(1_000_000, 1_000)))
