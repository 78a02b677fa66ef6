"""The database as the frames that the recommender learns from."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl
from sqlalchemy import ColumnElement, Executable, bindparam, case, exists, func, null, select, true

from bot.db.database import Connection
from bot.db.state import Counter
from bot.db.statements import among, frame
from bot.db.tables import members as member_tables
from bot.db.tables import music
from bot.db.tables.music import AUDIO_FEATURES, plays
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
    related: pl.DataFrame
    time_zones: dict[int, str]


async def everything(conn: Connection, listeners: dict[int, Member]) -> Frames:
    return Frames(
        await songs(conn),
        await histories(conn, listeners),
        await playlists(conn, listeners),
        await related(conn),
        {member.id: member.timezone for member in listeners.values()},
    )


async def members(conn: Connection, owner: int | None, changed_after: int = -1) -> dict[int, Member]:
    query = select(member_tables.members).where(_learned_from(owner), member_tables.members.c.revision > changed_after)
    return {row.id: Member(*row) for row in await conn.execute(query)}


async def songs(conn: Connection, changed_after: int = -1) -> pl.DataFrame:
    columns = (music.songs.c["id" if name == "song" else name] for name in SONG_SCHEMA)
    return await frame(conn, select(*columns).where(music.songs.c.revision > changed_after), SONG_SCHEMA)


async def spellings(conn: Connection, changed_after: int = -1) -> pl.DataFrame:
    """Each spelling of each song, beside the song's Spotify ids."""
    # As a join, SQLite would go through every spelling to find those of one new song.
    changed = select(music.songs.c.id).where(music.songs.c.revision > changed_after)
    spelled = music.spellings.c
    names = select(spelled.song, spelled.artist, spelled.title).distinct().where(spelled.song.in_(changed))
    ids = select(music.spotify_ids.c.song, music.spotify_ids.c.spotify_id).where(music.spotify_ids.c.song.in_(changed))
    named = await frame(conn, names, {"song": pl.Int64, "artist": pl.String, "title": pl.String})
    linked = await frame(conn, ids, {"song": pl.Int64, "spotify_ids": pl.String})
    return named.join(linked.group_by("song").agg("spotify_ids"), on="song", how="left", maintain_order="left")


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
    return _dated(await frame(conn, _plays_after(owner), PLAY_SCHEMA, play=play, but=list(but)))


@functools.cache  # on a busy server there are new plays before every answer
def _plays_after(owner: int | None) -> Executable:
    theirs = exists().where(member_tables.members.c.id == plays.c.member, _learned_from(owner))
    wanted = (plays.c.id > bindparam("play"), ~among(plays.c.member, bindparam("but")), theirs, not_blocked())
    return select(*PLAY_COLUMNS).where(*wanted).order_by(plays.c.id)


async def progress(conn: Connection, *wanted: Counter) -> list[int]:
    """These counters, and then the id of the newest play."""
    return [value or 0 for value in (await conn.execute(_progress(wanted))).one()]


@functools.cache
def _progress(wanted: tuple[Counter, ...]) -> Executable:
    counts = (select(counters.c.value).where(counters.c.name == counter).scalar_subquery() for counter in wanted)
    return select(*counts, select(func.max(plays.c.id)).scalar_subquery())


async def playlists(conn: Connection, owners: Iterable[int]) -> pl.DataFrame:
    """These members' playlists, and the public ones."""
    rows, owner = music.playlist_songs.c, music.playlists.c.member
    query = select(rows.playlist, rows.position, rows.song, owner).join(music.playlists)
    query = query.where(music.playlists.c.replaced_by.is_(None))
    schema = dict.fromkeys(("playlist", "position", "song", "member"), pl.Int64)
    return await frame(conn, query.where(owner.is_(None) | among(owner, owners)), schema)


async def related(conn: Connection) -> pl.DataFrame:
    pairs = music.related_songs.c
    query = select(pairs.song, pairs.other, pairs.score)
    return await frame(conn, query, {"song": pl.Int64, "other": pl.Int64, "score": pl.Float32})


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
