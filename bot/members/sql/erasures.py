"""Erasing a member so that no older copy of the database can bring them back.

Each erasure leaves a receipt, a salted hash of the member's id, in the database and in a file in the data folder.
A database that lacks one of the file's receipts is older than that erasure, and is made to catch up.
"""

import hashlib
import os
import secrets
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from sqlalchemy import insert, select

from bot.clock import wall_clock
from bot.db import state
from bot.db.database import Connection, Database
from bot.db.tables import members as member_tables
from bot.db.tables.operations import erasures
from bot.history.sql import origins
from bot.members.sql import members
from bot.ops.sql import jobs

SCRUB_JOB = "scrub"
FILE_NAME = "erasures.txt"


async def erase(conn: Connection, data_dir: Path, member: int, scrub_at: datetime) -> None:
    """Delete all that is the member's, and schedule the job that removes what deleted rows leave on disk."""
    receipt = _receipt(secrets.token_hex(8), member)
    await _delete(conn, [member], scrub_at)
    await conn.execute(insert(erasures).values(receipt=receipt))
    _append(data_dir, [receipt])  # before the commit, so that no crash leaves an erasure without its receipt


async def reconcile(db: Database, data_dir: Path) -> int:
    """Give the file and the database each other's receipts. Returns how many members that erased."""
    async with db.read() as conn:
        if await _stored(conn) == _filed(data_dir):
            return 0
    async with db.write() as conn:
        stored, filed = await _stored(conn), _filed(data_dir)
        _append(data_dir, stored - filed)
        if not (missed := filed - stored):
            return 0
        salts = {receipt.partition(":")[0] for receipt in missed}
        everyone = await conn.scalars(select(member_tables.members.c.id))
        erased = [member for member in everyone if any(_receipt(salt, member) in missed for salt in salts)]
        if erased:
            await _delete(conn, erased, wall_clock())
        await conn.execute(insert(erasures), [{"receipt": receipt} for receipt in missed])
    return len(erased)


async def _delete(conn: Connection, erased: Collection[int], scrub_at: datetime) -> None:
    for member in erased:
        await origins.forget_requests(conn, [origin.id for origin in await origins.of(conn, member)])
        await members.remove(conn, member)
    await origins.remove_unused_songs(conn)
    await state.bump(conn, state.Counter.ERASURES)
    await jobs.schedule(conn, SCRUB_JOB, "", scrub_at)


def _receipt(salt: str, member: int) -> str:
    return f"{salt}:{hashlib.sha256(f'{salt}:{member}'.encode()).hexdigest()}"


async def _stored(conn: Connection) -> set[str]:
    return set(await conn.scalars(select(erasures.c.receipt)))


def _filed(data_dir: Path) -> set[str]:
    path = data_dir / FILE_NAME
    return set(path.read_text().split()) if path.exists() else set()


def _append(data_dir: Path, receipts: Collection[str]) -> None:
    if receipts:
        path = data_dir / FILE_NAME
        path.touch(mode=0o600)
        with path.open("a") as file:
            file.writelines(f"\n{receipt}" for receipt in receipts)  # a line that a crash cut short spoils no other
            file.flush()
            os.fsync(file.fileno())
