"""Members' linked accounts, and how far each has been read."""

from dataclasses import asdict, dataclass

from sqlalchemy import delete, select

from bot.db.database import Connection
from bot.db.statements import upsert
from bot.db.tables.integrations import links


@dataclass(frozen=True)
class Link:
    member: int
    source: str
    origin: int
    account: str
    read_to: int | None = None
    pass_start: int | None = None
    before: int | None = None
    page: int = 1
    fault: str | None = None


async def get(conn: Connection, member: int, source: str) -> Link | None:
    row = (await conn.execute(select(links).where(links.c.member == member, links.c.source == source))).first()
    return None if row is None else Link(*row)


async def of(conn: Connection, member: int | None = None) -> list[Link]:
    """The member's links, or everyone's."""
    query = select(links).order_by(links.c.source)
    return [
        Link(*row) for row in await conn.execute(query if member is None else query.where(links.c.member == member))
    ]


async def save(conn: Connection, link: Link) -> None:
    await upsert(conn, links, [asdict(link)])


async def remove(conn: Connection, link: Link) -> None:
    await conn.execute(delete(links).where(links.c.origin == link.origin))
