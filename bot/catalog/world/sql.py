"""The cache of the services' answers: a SQLite file of its own, which no backup holds and which may be deleted.

A row is a hash of the question, the compressed answer, and the day on which it expires. Rows are stored in the order
of their hashes, so the file shows neither who asked nor in what order.
"""

import asyncio
import json
import logging
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

log = logging.getLogger(__name__)

Result = TypeVar("Result")

FILE_NAME = "world.db"
LOCK_WAIT_S = 30
SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS answers (question INTEGER PRIMARY KEY, expires INTEGER NOT NULL, answer BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS answers_by_expiry ON answers (expires);
    COMMIT;
"""
READ = "SELECT * FROM answers WHERE question IN (SELECT value FROM json_each(?)) AND expires > ?"
DROP_OTHERS = "DELETE FROM answers WHERE question NOT IN (SELECT value FROM json_each(?))"
DROP_A_TENTH = """
    DELETE FROM answers WHERE question IN (
        SELECT question FROM answers ORDER BY expires LIMIT (SELECT count(*) / 10 + 1 FROM answers)
    )
"""


class Entry(NamedTuple):
    expires: int  # a day, as `date.toordinal` counts them
    answer: bytes


class AnswerCache:
    def __init__(self, data_dir: Path, most_bytes: int, erasures: int) -> None:
        """`erasures` counts those made so far. The file notes how many there had been at its last sweep."""
        self.file, self._most_bytes = data_dir / FILE_NAME, most_bytes
        self._erasures, self._note_swept = erasures, f"PRAGMA user_version = {erasures:d}"

    async def read(self, questions: Collection[int], today: int) -> dict[int, Entry]:
        def work(conn: sqlite3.Connection) -> dict[int, Entry]:
            rows = conn.execute(READ, (json.dumps(list(questions)), today))
            return {question: Entry(expires, zlib.decompress(answer)) for question, expires, answer in rows}

        return await self._run(work) if self.file.exists() else {}

    async def write(self, entries: Mapping[int, Entry], today: int) -> None:
        """Also drops what has expired and, past the size limit, what would expire first."""

        def work(conn: sqlite3.Connection) -> None:
            rows = [(question, entry.expires, zlib.compress(entry.answer)) for question, entry in entries.items()]
            with conn:
                conn.execute("DELETE FROM answers WHERE expires <= ?", (today,))
                conn.executemany("REPLACE INTO answers VALUES (?, ?, ?)", sorted(rows))
            while self.file.stat().st_size > self._most_bytes:
                with conn:
                    conn.execute(DROP_A_TENTH)

        await self._run(work)

    async def keep_only(self, questions: Collection[int]) -> None:
        """Sweep: leave no byte of any other answer."""

        def work(conn: sqlite3.Connection) -> None:
            with conn:
                conn.execute(DROP_OTHERS, (json.dumps(list(questions)),))
            conn.executescript(f"VACUUM; {self._note_swept}")

        await self._run(work)

    async def is_swept(self) -> bool:
        if not self.file.exists():
            return True
        return self._erasures in await self._run(lambda conn: conn.execute("PRAGMA user_version").fetchone())

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if not self.file.exists():
            self.file.touch(mode=0o600)
        with closing(sqlite3.connect(self.file, timeout=LOCK_WAIT_S)) as conn:
            conn.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL")
            if not conn.execute("SELECT 1 FROM sqlite_master").fetchall():
                conn.executescript(SCHEMA + self._note_swept)
            yield conn

    async def _run(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """Run `work` in a thread. If the file is damaged, delete it and start again."""

        def attempt() -> Result:
            with self._connection() as conn:
                return work(conn)

        try:
            return await asyncio.to_thread(attempt)
        except (sqlite3.DatabaseError, zlib.error) as error:
            if isinstance(error, sqlite3.OperationalError):  # it is locked, or the disk is full
                raise
            log.warning("%s was damaged, and is started anew", self.file)
            self.file.unlink(missing_ok=True)
            return await asyncio.to_thread(attempt)
