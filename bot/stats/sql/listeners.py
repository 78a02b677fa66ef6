"""Who has played a song, an artist, an album or a genre. As in all statistics, skips and blocks do not count."""

from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, Text, cast, exists, func, or_, select, tuple_

from bot.catalog.sql import albums, joined
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.members import members
from bot.db.tables.music import albums as albums_table
from bot.db.tables.music import aliases, credits, origins, plays, songs
from bot.stats.sql.scopes import KEPT, Scope, within

_TAGS = cast(songs.c.genres, Text)


async def of_song(conn: Connection, audience: Collection[int], song: int, guild: int | None = None) -> dict[int, int]:
    also = await joined.with_song(conn, audience, song)
    return await _fans(conn, audience, guild, or_(plays.c.song == song, *_plays_of(also)))


async def of_artist(conn: Connection, audience: Collection[int], key: int, guild: int | None = None) -> dict[int, int]:
    credited = select(credits.c.song, credits.c.member).where(credits.c.artist == key)
    also = await joined.with_artist(conn, audience, key)
    chosen = or_(tuple_(plays.c.song, plays.c.member).in_(credited), *_plays_of(also))
    return await _fans(conn, audience, guild, chosen)


async def of_album(conn: Connection, audience: Collection[int], key: int, guild: int | None = None) -> dict[int, int]:
    holders = select(albums_table.c.origin).where(albums_table.c.key == key)
    on_it = select(aliases.c.song).where(aliases.c.origin.in_(holders), aliases.c.album_key == key)
    return await _fans(conn, audience, guild, plays.c.song.in_(on_it) & (albums.of_play(plays.c.alias) == key))


async def tag_lists(conn: Connection) -> list[str]:
    """Each different list of genre tags that a song has, as JSON."""
    return list(await conn.scalars(select(_TAGS).where(songs.c.genres.is_not(None)).distinct()))


async def of_tag_lists(
    conn: Connection, audience: Collection[int], lists: Iterable[str], guild: int | None = None
) -> dict[int, int]:
    """For the songs that have one of these `tag_lists`."""
    tagged = select(songs.c.id).where(among(_TAGS, lists))
    return await _fans(conn, audience, guild, plays.c.song.in_(tagged))


async def album_names(conn: Connection, audience: Collection[int]) -> dict[int, tuple[str, str]]:
    """The artist and title of each album that the audience has named, by key."""
    album = albums_table.c
    theirs = select(origins.c.id).where(among(origins.c.member, audience))
    firsts = select(album.key, func.min(album.origin)).where(album.origin.in_(theirs)).group_by(album.key)
    query = select(album.key, album.artist, album.title).where(tuple_(album.key, album.origin).in_(firsts))
    rows = await conn.execute(query.order_by(album.origin, album.key))
    return {key: (artist, title) for key, artist, title in rows}


async def latest_public(conn: Connection, audience: Collection[int], limit: int) -> list[int]:
    """Members with public answers, those who played something last first."""
    latest = select(func.max(plays.c.ended_ms)).where(plays.c.member == members.c.id).scalar_subquery()
    query = select(members.c.id).where(among(members.c.id, audience), members.c.public_answers)
    return list(await conn.scalars(query.order_by(latest.desc().nulls_last(), members.c.id).limit(limit)))


async def one_song_of_each(conn: Connection, audience: Iterable[int], artists: Iterable[int]) -> list[int]:
    """For those of the artists, given by key, whom the audience has played."""
    played = exists().where(plays.c.song == credits.c.song, plays.c.member == credits.c.member)
    query = select(func.min(credits.c.song)).where(
        among(credits.c.artist, artists), among(credits.c.member + 0, audience)
    )
    return sorted(set(await conn.scalars(query.where(played).group_by(credits.c.artist))))


def _plays_of(held: Collection[tuple[int, int]]) -> list[ColumnElement[bool]]:
    """For songs, each with a member: a condition on `plays`, or none if there are no songs."""
    theirs = among(plays.c.song, {song for song, _ in held}) & tuple_(plays.c.song, plays.c.member).in_(held)
    return [theirs] if held else []


async def _fans(
    conn: Connection, audience: Collection[int], guild: int | None, chosen: ColumnElement[bool]
) -> dict[int, int]:
    """Each member's plays of the chosen songs, the most first."""
    heard = await within(conn, Scope(audience, guild), by_song=True)
    by_song = select(plays.c.member, func.count().label("plays")).where(chosen, heard, KEPT)
    counted = by_song.group_by(plays.c.song, plays.c.member).subquery().c  # in the index's order, so nothing is sorted
    total = func.sum(counted.plays)
    query = select(counted.member, total).group_by(counted.member).order_by(total.desc(), counted.member)
    return {member: int(times) for member, times in await conn.execute(query)}
