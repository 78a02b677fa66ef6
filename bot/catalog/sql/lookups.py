"""Which songs to ask outside services about, and keeping what they say."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

import polars as pl
from sqlalchemy import ColumnElement, delete, exists, func, literal, select, true, union_all

from bot.catalog.sql import resolver
from bot.catalog.sql import songs as songs_sql
from bot.db.database import Connection
from bot.db.statements import among, frame, insert, upsert
from bot.db.tables.integrations import lookups
from bot.db.tables.music import playlist_songs, playlists, plays, related_songs, songs, spellings, spotify_ids

CHUNK = 5_000


class Lacks(Enum):
    ANYTHING = auto()
    SPOTIFY_ID = auto()
    FEATURES = auto()
    GENRES = auto()


LACKING: dict[Lacks, ColumnElement[bool]] = {
    Lacks.ANYTHING: true(),
    Lacks.SPOTIFY_ID: songs.c.spotify_id.is_(None),
    Lacks.FEATURES: songs.c.spotify_id.is_not(None) & songs.c.danceability.is_(None),
    Lacks.GENRES: songs.c.genres.is_(None),
}


@dataclass(frozen=True)
class Subject:
    """All that a service is told of a song."""

    song: int
    artist: str
    title: str
    album: str | None
    spotify_id: str | None
    duration_ms: int | None
    recording: str | None  # its MusicBrainz id


async def held(conn: Connection) -> pl.DataFrame:
    """How often each member has played each of their songs: 0 for one that is in a playlist of theirs."""
    played = select(plays.c.song, plays.c.member, func.count().label("plays")).group_by(plays.c.song, plays.c.member)
    listed = select(playlist_songs.c.song, playlists.c.member, literal(0)).join(playlists)
    both = union_all(played, listed.where(playlists.c.member.is_not(None))).subquery()
    query = select(both, songs.c.artist_key).join(songs, songs.c.id == both.c.song)
    return await frame(conn, query, {"song": pl.Int64, "member": pl.Int64, "plays": pl.Int64, "artist": pl.String})


async def suggested(conn: Connection) -> list[int]:
    """The songs that services have called similar, the most strongly first."""
    other = related_songs.c.other
    return list(
        await conn.scalars(select(other).group_by(other).order_by(func.sum(related_songs.c.score).desc(), other))
    )


async def pending(
    conn: Connection, step: str, lacks: Lacks, ordered: Sequence[int], now: datetime, limit: int, *, recorded: bool
) -> list[Subject]:
    """The first of these songs that the step is due for. With `recorded`, only those with a MusicBrainz id."""
    its = lookups.c.song == songs.c.id
    recording = select(func.max(lookups.c.recording)).where(its).scalar_subquery()
    album = select(func.max(spellings.c.album)).where(spellings.c.song == songs.c.id).scalar_subquery()
    query = select(songs.c.id, songs.c.artist, songs.c.title, album, songs.c.spotify_id, songs.c.duration_ms, recording)
    query = query.where(LACKING[lacks], ~exists().where(its, lookups.c.step == step, lookups.c.again_at > now))
    if recorded:
        query = query.where(recording.is_not(None))
    found: list[Subject] = []
    for start in range(0, len(ordered), CHUNK):
        chunk = ordered[start : start + CHUNK]
        rows = {row.id: row for row in await conn.execute(query.where(among(songs.c.id, chunk)))}
        found += [Subject(*rows[song]) for song in chunk if song in rows]
        if len(found) >= limit:
            break
    return found[:limit]


async def remember(
    conn: Connection, step: str, asked: Iterable[int], again_at: datetime, recordings: Mapping[int, str]
) -> None:
    """Note that these songs were asked about, if they still exist."""
    remaining = await conn.scalars(select(songs.c.id).where(among(songs.c.id, asked)))
    rows = [{"song": song, "step": step, "again_at": again_at, "recording": recordings.get(song)} for song in remaining]
    await upsert(conn, lookups, rows)


async def by_same_artist(conn: Connection, song: int) -> list[int]:
    artist = select(songs.c.artist_key).where(songs.c.id == song).scalar_subquery().correlate(None)
    return list(await conn.scalars(select(songs.c.id).where(songs.c.artist_key == artist)))


async def relate(conn: Connection, song: int, others: pl.DataFrame) -> None:
    """Store songs, described and with a `score`, as similar to one. They stay private, for they tell of that one."""
    pairs = others.select("score", other=await resolver.resolve(conn, others)).filter(pl.col("other") != song)
    if rows := pairs.group_by("other").max().with_columns(song=song).to_dicts():
        statement = insert(conn, related_songs)
        better = statement.on_conflict_do_update(
            index_elements=list(related_songs.primary_key),
            set_={"score": statement.excluded.score},
            where=statement.excluded.score > related_songs.c.score,
        )
        await conn.execute(better, rows)


async def add_spotify_ids(conn: Connection, found: Mapping[Subject, str]) -> None:
    """An id that another song has already shows this one to be that song misnamed, so it is no longer suggested."""
    taken = await conn.execute(select(spotify_ids).where(among(spotify_ids.c.spotify_id, found.values())))
    owners = {row.spotify_id: row.song for row in taken}
    own = {one: track for one, track in found.items() if owners.setdefault(track, one.song) == one.song}
    doubles = [one.song for one in found if one not in own]
    await conn.execute(delete(related_songs).where(among(related_songs.c.other, doubles)))

    rows = [(one.artist, one.title, one.album, track, one.duration_ms) for one, track in own.items()]
    described = pl.DataFrame(rows, songs_sql.DESCRIPTION, orient="row")
    meant = await resolver.find(conn, described) == pl.Series([one.song for one in own], dtype=pl.Int64)
    await resolver.identify(conn, described.filter(meant))
