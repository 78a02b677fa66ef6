"""Artists' names, as a viewer may see them. `credits` says which artists a member's song counts for."""

from collections.abc import Collection, Iterable

from sqlalchemy import exists, select

from bot.catalog.names import artist_key as key
from bot.catalog.sql.viewer import Viewing, origin_order, origin_visible
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import artists, origins

__all__ = ["key", "names", "only_from", "respell"]


async def names(conn: Connection, keys: Iterable[int], viewer: Viewing) -> dict[int, str]:
    """The name of each of these artists that the viewer may see."""
    query = (
        select(artists.c.key, artists.c.name).join(origins).where(among(artists.c.key, keys), origin_visible(viewer))
    )
    rows = (await conn.execute(query.order_by(*origin_order(viewer)))).all()
    return {row.key: row.name for row in reversed(rows)}


async def respell(conn: Connection, spelled: Iterable[str], viewer: Viewing) -> dict[str, str]:
    """The viewer's names for artists that a model named: it spells them as anyone did. Unseen ones are left out."""
    keys = {name: key(name) for name in spelled}
    known = await names(conn, keys.values(), viewer)
    return {name: known[its] for name, its in keys.items() if its in known}


async def only_from(conn: Connection, given_by: Collection[int], keys: Iterable[int]) -> set[int]:
    """Those of the artists whom these origins name, and no other does."""
    other = artists.alias()
    elsewhere = exists().where(other.c.key == artists.c.key, ~among(other.c.origin, given_by))
    theirs = select(artists.c.key).where(among(artists.c.key, keys), among(artists.c.origin + 0, given_by))
    return set(await conn.scalars(theirs.where(~elsewhere)))
