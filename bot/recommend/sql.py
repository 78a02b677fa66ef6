"""Stored requests. A member's latest `MOST_KEPT` are kept, for as long as shown lists are."""

from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import ColumnElement, delete, exists, insert, select

from bot.catalog.sql import artists
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import aliases
from bot.db.tables.requests import requests
from bot.playlists.sql.shown_lists import KEPT_FOR
from recommender import Request

MOST_KEPT = 200


async def add(conn: Connection, member: int, request: Request, now: datetime, mix: int | None = None) -> int:
    statement = insert(requests).values(member=member, mix=mix, request=request.to_json(), made_at=now)
    number: int = (await conn.execute(statement.returning(requests.c.id))).scalar_one()
    surplus = select(requests.c.id).where(requests.c.member == member).order_by(requests.c.id.desc()).offset(MOST_KEPT)
    await conn.execute(delete(requests).where(requests.c.id.in_(surplus)))
    return number


async def expire(conn: Connection, now: datetime) -> None:
    await conn.execute(delete(requests).where(requests.c.made_at < now - KEPT_FOR))


async def forget_naming(conn: Connection, origins: Collection[int]) -> None:
    """Delete anyone's requests that start from a title or an artist that only these origins gave."""
    titles, keys = dict[int, set[str]](), dict[int, set[int]]()
    for row in await conn.execute(select(requests)):
        request = Request.from_json(row.request)
        titles[row.id] = {title for _, title in request.songs}
        keys[row.id] = set(map(artists.key, [*request.artists, *(artist for artist, _ in request.songs)]))
    if not any(keys.values()):
        return
    other = aliases.alias()
    same_title = (other.c.song == aliases.c.song) & (other.c.title == aliases.c.title)
    only_theirs = select(aliases.c.title).where(
        among(aliases.c.origin, origins),
        among(aliases.c.title, set().union(*titles.values())),
        ~exists().where(same_title, ~among(other.c.origin, origins)),
    )
    lost_titles = set(await conn.scalars(only_theirs))
    lost_keys = await artists.only_from(conn, origins, set().union(*keys.values()))
    naming = [number for number in keys if titles[number] & lost_titles or keys[number] & lost_keys]
    await conn.execute(delete(requests).where(among(requests.c.id, naming)))


async def get(conn: Connection, number: int, member: int) -> Request | None:
    return await _one(conn, requests.c.id == number, requests.c.member == member)


async def of_mix(conn: Connection, mix: int, audience: Iterable[int]) -> Request | None:
    """The request behind a mix, while whoever made it is still in the audience."""
    return await _one(conn, requests.c.mix == mix, among(requests.c.member, audience))


async def _one(conn: Connection, *conditions: ColumnElement[bool]) -> Request | None:
    stored = await conn.scalar(select(requests.c.request).where(*conditions))
    return None if stored is None else Request.from_json(stored)
