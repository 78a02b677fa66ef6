"""How much the database holds, and how much is known about its songs."""

from dataclasses import dataclass

from sqlalchemy import FromClause, case, exists, func, or_, select

from bot.db.database import Connection
from bot.db.tables.integrations import links
from bot.db.tables.members import members, memberships
from bot.db.tables.music import aliases, found_facts, playlists, plays, songs
from bot.db.tables.service import jobs


@dataclass(frozen=True)
class Covered:
    songs: int
    plays: int


async def counts(conn: Connection) -> dict[str, int]:
    counted: dict[str, FromClause] = {
        "servers": select(memberships.c.guild).distinct().subquery(),
        "members": members,
        "plays": plays,
        "songs": songs,
        "catalog_songs": select(songs.c.id).where(songs.c.public).subquery(),
        "playlists": playlists,
        "links": links,
        "unreadable_links": select(links).where(links.c.fault.is_not(None)).subquery(),
    }
    return {name: await conn.scalar(select(func.count()).select_from(rows)) or 0 for name, rows in counted.items()}


async def failing_jobs(conn: Connection) -> dict[str, int]:
    query = select(jobs.c.kind, func.count()).where(jobs.c.failures > 0).group_by(jobs.c.kind)
    return {kind: count for kind, count in await conn.execute(query)}  # noqa: C416


async def coverage(conn: Connection) -> dict[str, Covered]:
    """Among the songs that were played: all of them, and those that have each thing."""
    played = select(plays.c.song, func.count().label("plays")).group_by(plays.c.song).subquery()
    linked = (exists().where(its.song == songs.c.id, its.spotify_id.is_not(None)) for its in (aliases.c, found_facts.c))
    having = {
        "played": songs.c.id.is_not(None),
        "spotify_id": or_(*linked),
        "audio_features": songs.c.danceability.is_not(None),
        "genres": songs.c.genres.is_not(None),
    }
    sums = [func.sum(case((has, weight), else_=0)) for has in having.values() for weight in (1, played.c.plays)]
    row = (await conn.execute(select(*sums).select_from(played.join(songs, songs.c.id == played.c.song)))).one()
    totals = [int(total or 0) for total in row]
    return dict(zip(having, map(Covered, totals[::2], totals[1::2]), strict=True))
