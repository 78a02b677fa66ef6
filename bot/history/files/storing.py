"""Writes a file that has been read, in short transactions, so that live recording never waits long."""

from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import polars as pl

from bot.catalog.sql import facts, resolver
from bot.clock import to_ms
from bot.db.batching import Batcher
from bot.db.database import Connection, Database
from bot.errors import UserError
from bot.history.files import preferences
from bot.history.files.contents import Contents
from bot.history.files.parts import File
from bot.history.files.rereading import digest
from bot.history.ingest import ingest
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members.sql import members
from bot.members.sql.members import Member
from bot.playlists.sql import imported_playlists

Progress = Callable[[int, int], None]  # rows written, of how many
CLOCK_ERROR = timedelta(days=1)


class Stopped(UserError):
    """The import was undone, or its member erased, while it ran."""


@dataclass(frozen=True)
class Owner:
    """Whose import it is, as they were when they asked for it."""

    id: int
    started_at: datetime | None
    is_stored: bool

    @classmethod
    def of(cls, member: int, stored: Member | None) -> "Owner":
        return cls(member, stored.started_at if stored else None, stored is not None)


@dataclass
class RowCounts:
    """`read` is the sum of added, duplicates and left_out."""

    read: int = 0
    added: int = 0
    duplicates: int = 0
    left_out: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "RowCounts") -> "RowCounts":
        left_out = self.left_out + other.left_out
        return RowCounts(self.read + other.read, self.added + other.added, self.duplicates + other.duplicates, left_out)


@dataclass(frozen=True)
class Imported:
    id: int | None  # for undoing; None if the file had nothing to store
    name: str
    tally: RowCounts
    choices: int = 0  # likes, blocks and settings that were restored. They are no rows of the tally
    code_page: str | None = None
    notes: tuple[str, ...] = ()  # on how the file was read
    repeats: int = 0  # those of the tally's duplicates that the file itself has twice
    playlists: int = 0  # in a file that has no plays


async def store(
    db: Database, owner: Owner | None, file: File, read: list[Contents], now: datetime, progress: Progress
) -> Imported:
    """Store what was `read` from the file for a member or, with no owner, in the public catalog."""
    name = file.name
    found = [_for_owner(contents, owner, name, now) for contents in read]
    chosen = [each for contents in found for each in contents.choices if each and owner]
    if not chosen and not any(contents.read for contents in found):
        raise UserError(f"{name}: it has no plays or songs in it.")

    writer = _Writer(db, owner, name, progress, total=sum(contents.rows.height for contents in found))
    await writer.begin({contents.source for contents in found if contents.rows.height}, digest(file, read), now)
    tally = RowCounts()
    for contents in found:
        tally += await writer.write(contents)
    restored = sum([await writer.restore(each) for each in chosen])
    await writer.finish()
    code_page = next((contents.code_page for contents in found if contents.code_page), None)
    return Imported(min(writer.origins.values(), default=None), name, tally, restored, code_page)


def _for_owner(contents: Contents, owner: Owner | None, name: str, now: datetime) -> Contents:
    if contents.holds_plays and contents.read:
        if owner is None:
            raise UserError(f"{name} is someone's listening history, not a catalog. Use `auxcord import` for it.")
        if contents.source == Source.AUXCORD:  # the first release exported scrobbles with lengths from anyone's rows
            timed_or_linked = pl.col("played_ms").is_not_null() | pl.col("spotify_id").is_not_null()
            contents = contents.with_columns(pl.when(timed_or_linked).then("duration_ms"))
        return contents.leave_out("impossible time", pl.col("ended_ms") > to_ms(now + CLOCK_ERROR))
    if contents.holds_artists and owner is not None:
        raise UserError(f"{name} has artists but no column of titles. Genre tables are for `auxcord catalog import`.")
    return replace(contents, source=Source.PLAYLISTS) if owner and contents.source == Source.CATALOG else contents


class _Writer:
    def __init__(self, db: Database, owner: Owner | None, name: str, progress: Progress, total: int) -> None:
        self.db, self.owner, self.name, self.progress, self.total = db, owner, name, progress, total
        self.member = owner.id if owner else None
        self.origins: dict[str, int] = {}
        self.done = 0
        self.cache = resolver.SongCache()

    async def begin(self, sources: set[Source], digest: str, now: datetime) -> None:
        """Take up the origins of an earlier import of the same file, or make them."""
        if not sources:
            return
        async with self.db.write() as conn:
            if self.owner:
                await self._ensure_owner(conn, self.owner)
            earlier = {one.source: one.id for one in await origins.of(conn, self.member) if one.digest == digest}
            for source in sorted(sources):
                origin = earlier.get(source) or await origins.create(conn, self.member, source, self.name, now, digest)
                self.origins[source] = origin

    async def write(self, contents: Contents) -> RowCounts:
        added, paused, rows = 0, 0, contents.rows
        if rows.height:
            origin = self.origins[contents.source]
            if contents.holds_plays:
                added, paused = await self._write_plays(origin, rows)
            elif contents.holds_artists:
                added = await self._write_artists(origin, rows)
            elif contents.source == Source.CATALOG:
                added = await self._write_catalog(origin, rows)
            else:
                added = await self._write_playlists(origin, rows)
        left_out = contents.left_out + Counter({"recording was paused": paused})
        return RowCounts(contents.read, added, contents.duplicates + rows.height - added - paused, left_out)

    async def restore(self, chosen: preferences.ExportedPreferences) -> int:
        assert self.owner
        async with self._transaction(0) as conn:
            await self._ensure_owner(conn, self.owner)
            return await preferences.restore(conn, self.owner.id, chosen)

    async def finish(self) -> None:
        async with self._transaction(0) as conn:
            for origin in self.origins.values():
                await origins.finish(conn, origin)

    async def _ensure_owner(self, conn: Connection, owner: Owner) -> None:
        stored = await members.get(conn, owner.id)
        erased = stored is None or (owner.started_at and stored.started_at != owner.started_at)
        if owner.is_stored and erased:
            raise self._stopped()
        await members.ensure(conn, owner.id)

    async def _write_plays(self, origin: int, rows: pl.DataFrame) -> tuple[int, int]:
        async with self.db.read() as conn:
            if await origins.size(conn, origin) == rows.height:  # an earlier import of this file stored every row
                self.done += rows.height
                return 0, 0
        added, paused = 0, 0
        for batch in Batcher().batches(rows.with_columns(origin=origin).sort("ended_ms", maintain_order=True)):
            async with self._transaction(batch.height) as conn:
                stored = await ingest(conn, batch, self.cache)
            added, paused = added + stored.added, paused + stored.paused
        return added, paused

    async def _write_artists(self, origin: int, rows: pl.DataFrame) -> int:
        added = 0
        for batch in Batcher().batches(rows):
            async with self._transaction(batch.height) as conn:
                added += await facts.add_artist_genres(conn, batch, origin)
        return added

    async def _write_catalog(self, origin: int, rows: pl.DataFrame) -> int:
        added = 0
        for batch in Batcher().batches(_pooling_genres(rows)):
            async with self._transaction(batch.height) as conn:
                added += await facts.hold(conn, origin, (await self._identified(conn, origin, batch))["song"])
        return added

    async def _write_playlists(self, origin: int, rows: pl.DataFrame) -> int:
        rows = imported_playlists.numbered(_pooling_genres(rows))
        added, entry = [], ["playlist", "song"]
        earlier = pl.DataFrame(schema=dict.fromkeys(entry, pl.Int64))  # of the playlist that the last batch ended in
        for batch in Batcher().batches(rows):
            async with self._transaction(batch.height) as conn:
                batch = await self._identified(conn, origin, batch)
                if self.owner is None:
                    await facts.hold(conn, origin, batch["song"])
                once = batch.unique(entry, keep="first", maintain_order=True)
                once = once.join(earlier, on=entry, how="anti", maintain_order="left")
                added.append(await imported_playlists.add(conn, origin, self.member, once))
                earlier = pl.concat([earlier, once.select(entry)]).filter(playlist=batch["playlist"][-1])
        async with self.db.read() as conn:
            copies = await imported_playlists.older_copies(conn, origin, self.member)
        async with self._transaction(0) as conn:
            await imported_playlists.replace(conn, copies)
        return pl.concat(added).join(copies, on=["playlist", "song"], how="anti").height

    async def _identified(self, conn: Connection, origin: int, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows with their song and alias. The operator's facts are for everyone, and a member's for that member."""
        rows = rows.with_columns(origin=origin)
        rows = rows.hstack(await resolver.identify(conn, rows, self.cache))
        if self.owner is None:
            await facts.describe(conn, rows, overwrite=True)
        else:
            await facts.describe_own(conn, rows)
        return rows

    @asynccontextmanager
    async def _transaction(self, rows: int) -> AsyncIterator[Connection]:
        async with self.db.write() as conn:
            for origin in self.origins.values():
                if await origins.get(conn, origin) is None:
                    raise self._stopped()
            yield conn
        self.done += rows
        self.progress(self.done, self.total)

    def _stopped(self) -> Stopped:
        return Stopped(f"The import of {self.name} was undone or erased while it ran. Nothing from it is stored.")


def _pooling_genres(rows: pl.DataFrame) -> pl.DataFrame:
    """Data sets list a song once for each of its genres."""
    if "genres" not in rows.columns:
        return rows
    pooled = rows.select("artist", "title", "genres").drop_nulls().explode("genres").unique(maintain_order=True)
    pooled = pooled.group_by("artist", "title").agg("genres")
    return rows.drop("genres").join(pooled, on=["artist", "title"], how="left", maintain_order="left")
