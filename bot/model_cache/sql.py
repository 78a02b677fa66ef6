"""The database as the frames that the recommender learns from."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import polars as pl
from sqlalchemy import ColumnElement, Executable, case, exists, func, null, select, true

from bot.catalog.aliases import Trust
from bot.catalog.columns import AUDIO_FEATURES
from bot.catalog.sql import facts, visibility
from bot.db.database import Connection
from bot.db.state import Counter
from bot.db.statements import among, frame
from bot.db.tables import members as member_tables
from bot.db.tables import music
from bot.db.tables.music import plays
from bot.db.tables.service import counters
from bot.members.sql.members import Member
from bot.members.sql.opinions import not_blocked

RECENT_PLAYS = 50_000  # of each member, so that a model's size follows members and not years

SONG_SCHEMA = {
    "song": pl.Int64,
    "artist": pl.String,
    "title": pl.String,
    "public": pl.Boolean,
    "genres": pl.List(pl.String),
    "duration_ms": pl.Int64,
    "year": pl.Int32,
    **dict.fromkeys(("popularity", *AUDIO_FEATURES), pl.Float32),
}
PLAY_SCHEMA = {"member": pl.Int64, "song": pl.Int64, "ended_at": pl.Int64, "played_ms": pl.Int64, "skipped": pl.Boolean}
PLAY_COLUMNS = (plays.c.member, plays.c.song, plays.c.ended_ms, plays.c.played_ms, plays.c.skipped)


class Frames(NamedTuple):
    """The arguments of `Recommender.fit`."""

    songs: pl.DataFrame
    plays: pl.DataFrame
    playlists: pl.DataFrame
    related: None  # what services know reaches the model with each question
    time_zones: dict[int, str]


async def everything(conn: Connection, owner: int | None, listeners: dict[int, Member]) -> Frames:
    return Frames(
        await songs(conn, owner),
        await histories(conn, listeners),
        await playlists(conn, listeners),
        None,
        {member.id: member.timezone for member in listeners.values()},
    )


async def members(conn: Connection, owner: int | None, changed_after: int = -1) -> dict[int, Member]:
    query = select(member_tables.members).where(_learned_from(owner), member_tables.members.c.revision > changed_after)
    return {row.id: Member(*row) for row in await conn.execute(query)}


async def songs(conn: Connection, owner: int | None, changed_after: int = -1) -> pl.DataFrame:
    """Each song under one of its names, which is never to be shown. Only a private model has its owner's facts."""
    song, alias, other = music.songs.c, music.aliases.c, music.aliases.alias().c
    its = select(other.id).where(other.song == song.id).correlate(music.songs).limit(1)
    ownerless = its.where(other.member.is_(None)).order_by(other.trust.desc(), other.id)
    name = func.coalesce(ownerless.scalar_subquery(), its.order_by(other.id).scalar_subquery())
    length = its.with_only_columns(other.duration_ms).where(other.duration_ms.is_not(None)).scalar_subquery()
    named: dict[str, ColumnElement[Any]] = {
        "song": song.id,
        "artist": func.coalesce(alias.credit, alias.artist),
        "title": alias.title,
        "duration_ms": func.coalesce(alias.duration_ms, length),
    }
    query = select(*(named[column] if column in named else song[column] for column in SONG_SCHEMA))
    query = query.select_from(music.songs.join(music.aliases, alias.id == name)).where(song.revision > changed_after)
    rows = await frame(conn, query, SONG_SCHEMA)
    rows = rows.with_columns(pl.col("artist").str.replace(r"\s*;.*", ""))
    if owner is None:
        return rows
    own = await facts.of_member(conn, owner)
    own = own.cast({column: rows.schema[column] for column in own.columns})
    return rows.update(own.update(rows.select(own.columns), on="song"), on="song")


async def aliases(conn: Connection, changed_after: int = -1) -> pl.DataFrame:
    """Each name of each song, beside the song's Spotify ids. Names that a service gave one member are left out."""
    # As a join, SQLite would go through every alias to find those of one new song.
    changed = select(music.songs.c.id).where(music.songs.c.revision > changed_after)
    alias = music.aliases.c
    query = select(alias.song, alias.artist, alias.title, alias.spotify_id).distinct().where(alias.song.in_(changed))
    named = await frame(conn, query.where(alias.member.is_(None) | (alias.trust > Trust.SERVICE)), visibility.NAMES)
    return named.group_by("song", "artist", "title", maintain_order=True).agg(pl.col("spotify_ids").drop_nulls())


async def histories(conn: Connection, listeners: Iterable[int]) -> pl.DataFrame:
    """The members' recent plays and, so that nothing passes for unheard, the last play of each older song."""
    parts = [pl.DataFrame(schema=PLAY_SCHEMA)]
    for member in listeners:
        theirs = (plays.c.member == member) & not_blocked()
        newest_first = select(*PLAY_COLUMNS).where(theirs).order_by(plays.c.ended_ms.desc(), plays.c.id.desc())
        recent = await frame(conn, newest_first.limit(RECENT_PLAYS), PLAY_SCHEMA)
        if recent.height == RECENT_PLAYS:
            older = await frame(conn, _last_plays(theirs & (plays.c.ended_ms <= recent["ended_at"][-1])), PLAY_SCHEMA)
            parts.append(older.join(recent, on="song", how="anti").sort("ended_at"))
        parts.append(recent.reverse())
    return _dated(pl.concat(parts))


async def plays_after(conn: Connection, play: int, owner: int | None, but: Iterable[int]) -> pl.DataFrame:
    """The later plays of `members`, but for some of them."""
    theirs = exists().where(member_tables.members.c.id == plays.c.member, _learned_from(owner))
    query = select(*PLAY_COLUMNS).where(plays.c.id > play, ~among(plays.c.member, but), theirs, not_blocked())
    return _dated(await frame(conn, query.order_by(plays.c.id), PLAY_SCHEMA))


async def progress(conn: Connection, *wanted: Counter) -> list[int]:
    """These counters, and then the id of the newest play."""
    counts = (select(counters.c.value).where(counters.c.name == counter).scalar_subquery() for counter in wanted)
    query = select(*counts, select(func.max(plays.c.id)).scalar_subquery())
    return [value or 0 for value in (await conn.execute(query)).one()]


async def playlists(conn: Connection, owners: Iterable[int]) -> pl.DataFrame:
    """These members' playlists, and the public ones."""
    rows, owner = music.playlist_songs.c, music.playlists.c.member
    query = select(rows.playlist, rows.position, rows.song, owner, music.playlists.c.name).join(music.playlists)
    query = query.where(music.playlists.c.replaced_by.is_(None))
    schema = {**dict.fromkeys(("playlist", "position", "song", "member"), pl.Int64), "title": pl.String}
    return await frame(conn, query.where(owner.is_(None) | among(owner, owners)), schema)


def _learned_from(owner: int | None) -> ColumnElement[bool]:
    """A condition on `members`: everyone who ran /start, or for a private model its owner alone."""
    member = member_tables.members.c
    return member.started_at.is_not(None) if owner is None else member.id == owner


def _last_plays(chosen: ColumnElement[bool]) -> Executable:
    """Each counts as skipped only if the song always was."""
    always_skipped = func.count().filter(plays.c.skipped.is_not(True)) == 0
    query = select(plays.c.member, plays.c.song, func.max(plays.c.ended_ms), null(), case((always_skipped, true())))
    return query.where(chosen).group_by(plays.c.member, plays.c.song)


def _dated(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col("ended_at").cast(pl.Datetime("ms", "UTC")).dt.cast_time_unit("us"))
