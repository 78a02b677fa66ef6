"""How far a model has read the database."""

from dataclasses import dataclass
from typing import Self

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import training
from bot.store.state import Counter


@dataclass(frozen=True)
class Marks:
    database: int
    erasures: int
    catalog: int
    members: int
    songs: int
    newest_play: int

    @classmethod
    async def read(cls, conn: AsyncConnection) -> Self:
        wanted = (Counter.DATABASE, Counter.ERASURES, Counter.CATALOG, Counter.MEMBERS, Counter.SONGS)
        return cls(*await training.progress(conn, *wanted))

    def forbid(self, earlier: Self) -> bool:
        """Whether a model built at `earlier` may hold an erased member, or belongs to another database."""
        return (self.database, self.erasures) != (earlier.database, earlier.erasures)
