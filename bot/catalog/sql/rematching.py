"""Matching every stored alias again, when a migration has asked for it.

Each member's aliases are placed by that member's own evidence, so plays that someone else's file misdirected move to
the right song.
"""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, delete, func, select

from bot.catalog import names
from bot.catalog.aliases import Alias, Trust
from bot.catalog.sql import albums, moving, resolver, song_keys
from bot.catalog.sql import aliases as aliases_sql
from bot.catalog.sql.resolver import Wanted
from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables import service
from bot.db.tables.music import aliases, origins, songs

ASKED = "rematch"  # a row of `state`
AT_ONCE = 50_000  # aliases, except that one member's stay together


async def rematch_if_asked(conn: Connection) -> None:
    """It relies on no foreign key, since an upgrade runs without them."""
    if not await state.get(conn, ASKED):
        return
    last = await conn.scalar(select(func.max(aliases.c.id))) or 0
    for start in range(0, last, AT_ONCE):
        ownerless = await _read(
            conn, (aliases.c.member + 0).is_(None), aliases.c.id.between(start + 1, start + AT_ONCE)
        )
        await _write(conn, [one.alias for one in ownerless])
    sizes = select(aliases.c.member, func.count()).where(aliases.c.member.is_not(None)).group_by(aliases.c.member)
    for members in _batches([(member, size) for member, size in await conn.execute(sizes)]):
        await _rematch(conn, members)
    await conn.execute(delete(service.state).where(service.state.c.name == ASKED))
    await state.bump(conn, state.Counter.ERASURES)


def _batches(sizes: list[tuple[int, int]]) -> Iterator[list[int]]:
    members, total = [], 0
    for member, size in sizes:
        members.append(member)
        total += size
        if total >= AT_ONCE:
            yield members
            members, total = [], 0
    if members:
        yield members


async def _read(conn: Connection, *conditions: ColumnElement[bool]) -> list[Wanted]:
    wanted = []
    for alias in await aliases_sql.where(conn, *conditions):
        alias.set_keys(title_key := names.title_key(alias.title))
        if alias.album:
            alias.album_key = alias.album_key or names.album_key(alias.artists[0], alias.album)
        wanted.append(Wanted(alias, title_key))
    return wanted


async def _write(conn: Connection, listed: list[Alias]) -> None:
    await aliases_sql.rewrite_keys(conn, listed)
    await albums.add(conn, albums.as_frame(listed))


async def _rematch(conn: Connection, members: list[int]) -> None:
    wanted = await _read(conn, aliases.c.origin.in_(select(origins.c.id).where(among(origins.c.member, members))))
    before = {one.alias.id: one.alias.song for one in wanted}
    matcher = await resolver.load(conn, wanted, own=False)
    spare_ids = iter(await bulk.new_ids(conn, songs, len(wanted)))
    # Those that say most go first, so that one without a length follows the member's own song and not a namesake.
    wanted.sort(
        key=lambda one: (resolver.vagueness(one.alias), not one.alias.duration_ms, one.alias.trust < Trust.SPOTIFY)
    )
    for one in wanted:
        matcher.place(one.alias, one.title_key, spare_ids)
    listed = sorted((one.alias for one in wanted), key=lambda alias: alias.id)
    await song_keys.add(conn, song_keys.as_frame(matcher.new_songs))
    await _write(conn, listed)
    await moving.move(conn, {alias.id: alias.song for alias in listed if alias.song != before[alias.id]})
    await aliases_sql.refresh_credits(conn, {(one.member, one.song) for one in listed if one.member is not None})
