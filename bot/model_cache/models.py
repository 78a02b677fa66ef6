"""The two models: how each is built from the database, kept current, and found to be stale."""

import asyncio
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

import polars as pl

from bot.db.database import Connection, Database
from bot.members.sql.members import Member
from bot.model_cache import sql
from bot.model_cache.watermark import Watermark
from recommender import Recommender, SongIndex

STALE_GROWTH = 0.1
STALE_AGE = timedelta(hours=12)


@dataclass
class Model(ABC):
    built: Watermark
    seen: Watermark

    @classmethod
    @abstractmethod
    async def build(cls, db: Database, owner: int | None, now: datetime) -> Self: ...

    @abstractmethod
    async def catch_up(self, conn: Connection, marks: Watermark) -> None:
        """Take in what has changed between `seen` and `marks`."""

    @abstractmethod
    def is_stale(self, now: datetime) -> bool: ...


@dataclass
class RecommenderModel(Model):
    recommender: Recommender
    owner: int | None
    members: dict[int, Member]
    fitted_at: datetime
    fitted_plays: int
    added_plays: int = 0

    @classmethod
    async def build(cls, db: Database, owner: int | None, now: datetime) -> Self:
        async with db.read() as conn:
            marks = await Watermark.read(conn)
            members = await sql.members(conn, owner)
            frames = await sql.everything(conn, owner, members)
        recommender = await asyncio.to_thread(Recommender.fit, *frames)
        return cls(marks, marks, recommender, owner, members, now, frames.plays.height)

    async def catch_up(self, conn: Connection, marks: Watermark) -> None:
        changed, gone = await self._changed_members(conn, marks)
        songs = await sql.songs(conn, self.owner, self.seen.songs) if marks.songs != self.seen.songs else None
        plays = await sql.plays_after(conn, self.seen.newest_play, self.owner, but=changed)
        if changed:
            plays = pl.concat([plays, await sql.histories(conn, changed)])

        def apply() -> None:
            for member in changed.keys() | gone:
                self.recommender.forget(member)
            for member, stored in changed.items():
                self.recommender.set_time_zone(member, stored.timezone)
            self.recommender.update(songs=songs, plays=plays)

        await asyncio.to_thread(apply)
        self.members.update(changed)
        for member in gone:
            del self.members[member]
        self.added_plays += plays.height

    async def _changed_members(self, conn: Connection, marks: Watermark) -> tuple[dict[int, Member], set[int]]:
        """Those whose histories must be read again, and those who have gone, which only an erasure brings about."""
        if marks.members == self.seen.members:
            return {}, set()
        if marks.erasures == self.seen.erasures:
            return await sql.members(conn, self.owner, changed_after=self.seen.members), set()
        present = await sql.members(conn, self.owner)
        changed = {number: member for number, member in present.items() if member != self.members.get(number)}
        return changed, self.members.keys() - present.keys()

    def is_stale(self, now: datetime) -> bool:
        return (
            self.seen.catalog != self.built.catalog
            or self.added_plays > STALE_GROWTH * self.fitted_plays
            or (self.seen != self.built and now - self.fitted_at > STALE_AGE)
        )


@dataclass
class NameIndexModel(Model):
    index: SongIndex
    indexed: int
    added: int = 0

    @classmethod
    async def build(cls, db: Database, owner: int | None, now: datetime) -> Self:
        async with db.read() as conn:
            marks, aliases = await Watermark.read(conn), await sql.aliases(conn)
        return cls(marks, marks, await asyncio.to_thread(SongIndex, aliases), aliases.height)

    async def catch_up(self, conn: Connection, marks: Watermark) -> None:
        if marks.songs != self.seen.songs:
            aliases = await sql.aliases(conn, self.seen.songs)
            await asyncio.to_thread(self.index.add, aliases)
            self.added += aliases.height

    def is_stale(self, now: datetime) -> bool:
        return self.added > STALE_GROWTH * self.indexed
