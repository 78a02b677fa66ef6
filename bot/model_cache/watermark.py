"""How far a model has read the database."""

from dataclasses import dataclass
from typing import Self

from bot.db.database import Connection
from bot.db.state import Counter
from bot.model_cache import sql


@dataclass(frozen=True)
class Watermark:
    database: int
    erasures: int
    catalog: int
    members: int
    songs: int
    newest_play: int

    @classmethod
    async def read(cls, conn: Connection) -> Self:
        wanted = (Counter.DATABASE, Counter.ERASURES, Counter.CATALOG, Counter.MEMBERS, Counter.SONGS)
        return cls(*await sql.progress(conn, *wanted))

    def forbid(self, earlier: Self) -> bool:
        """Whether a model built at `earlier` may hold an erased member, or belongs to another database."""
        return (self.database, self.erasures) != (earlier.database, earlier.erasures)
