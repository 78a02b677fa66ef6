"""How fast files are imported, each in a process of its own.

python -m benchmarks.importing          `auxcord import` of 300,000 plays, against a bare json.loads and executemany
python -m benchmarks.importing growth   every format at 10,000 and at 100,000 rows, start-up left out
"""

import asyncio
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import size
from benchmarks.scratch import stored_in
from bot.app import open_app
from bot.db import file_locks
from bot.db.database import write_lock
from bot.history.files.importing import import_paths
from bot.members.sql.members import LOCAL_LISTENER
from bot.ops.worker import in_worker
from bot.settings import Settings
from tests.support import exports

ROWS = size(300_000, 200)
BARE = """
import json, sqlite3, sys
rows = json.loads(open(sys.argv[1], "rb").read())
fields = ("ts", "ms_played", "master_metadata_album_artist_name", "master_metadata_track_name", "spotify_track_uri")
with sqlite3.connect(sys.argv[2]) as db:
    db.execute("CREATE TABLE plays (ts, ms_played, artist, title, uri)")
    db.executemany("INSERT INTO plays VALUES (?, ?, ?, ?, ?)", ([row[field] for field in fields] for row in rows))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    longest_wait: float  # of another writer, which tries four times a second as recording does

    def __str__(self):
        return f"{self.seconds:5.1f} s {self.cpu_seconds:5.1f} s CPU {self.megabytes:4.0f} MB"


def measure(arguments, folder):
    began, waits = time.perf_counter(), [0.0]
    environment = os.environ | stored_in(folder) | {"AUXCORD_OFFLINE": "1"}
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen([sys.executable, *arguments], env=environment, stdout=output, stderr=output)
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            time.sleep(0.05)
            if (folder / "auxcord.db-wal").exists() and len(waits) < (time.perf_counter() - began) * 4:
                waits.append(wait_to_write(folder / "auxcord.db"))
        child.returncode = ended[1]
        output.seek(0)
        assert child.returncode == 0, output.read().decode()
    usage = ended[2]
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes(usage), max(waits))


def megabytes(usage):
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def wait_to_write(database):
    async def wait():
        began = time.perf_counter()
        async with file_locks.holding(write_lock(database), 60):
            return time.perf_counter() - began

    return asyncio.run(wait())


def write(path, writer, rows):
    path.write_bytes(writer(exports.listening(rows)))


def invent(folder, writer, rows):
    """In another process, because a child's peak memory starts at its parent's."""
    path = folder / f"{writer.__name__}-{rows}"
    process = multiprocessing.Process(target=write, args=(path, writer, rows))
    process.start()
    process.join()
    return path


def importing(path, folder):
    return measure(["-m", "bot", "import", str(path), "--json"], folder)


def against_bare(folder):
    loose = invent(folder, exports.spotify_extended, ROWS)
    bare = measure(["-c", BARE, str(loose), str(folder / "bare.db")], folder)
    print(f"{ROWS:,} plays, {loose.stat().st_size / 1e6:.0f} MB\n{'bare':30}{bare}")
    for label, path, data in (
        ("one file", loose, "one"),
        ("the same file again", loose, "one"),
        ("as a zip", invent(folder, exports.spotify_zip, ROWS), "zip"),
        ("the same plays from Last.fm", invent(folder, exports.lastfm, ROWS), "zip"),
    ):
        cost = importing(path, folder / data)
        print(f"{label:30}{cost}  {cost.seconds / bare.seconds:.2f} x bare, longest wait {cost.longest_wait:.2f} s")


async def cpu_to_import(path):
    async with open_app(Settings(data_dir=path.with_suffix(".data"), database_url=None, offline=True)) as app:
        began = time.process_time()
        outcome = await import_paths(app, LOCAL_LISTENER, [path], lambda _: None)
        assert outcome.tally.added, outcome.refusals
        return time.process_time() - began, megabytes(resource.getrusage(resource.RUSAGE_SELF))


def growth(folder):
    for writer in size(exports.HISTORIES + exports.PLAYLISTS, exports.HISTORIES[:1]):
        paths = [invent(folder, writer, rows) for rows in size((10_000, 100_000), (20, 200))]
        (small, small_peak), (large, peak) = (asyncio.run(in_worker(cpu_to_import, path)) for path in paths)
        cpu = f"{small:.2f} -> {large:.2f} s CPU (x {large / small:.1f})"
        print(f"{writer.__name__:22}{cpu}, {small_peak:.0f} -> {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in size([growth if "growth" in sys.argv else against_bare], [growth, against_bare]):
            part(Path(tempfile.mkdtemp(dir=scratch)))
