"""Imported playlists. A newer copy of one replaces the older, which comes back if the newer is undone."""

import hashlib
from dataclasses import dataclass

import polars as pl
from sqlalchemy import delete, func, select, update

from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among, frame
from bot.db.tables.music import playlist_songs, playlists

SAME_PLAYLIST_SHARE = 0.5  # of the older one's songs, for a namesake to be a newer copy of it
HEADING = {"id": pl.Int64, "origin": pl.Int64, "name": pl.String, "digest": pl.String}


@dataclass(frozen=True)
class SavedPlaylist:
    id: int
    name: str
    size: int


async def of(conn: Connection, member: int) -> list[SavedPlaylist]:
    """The member's playlists, the latest import's first."""
    query = select(playlists.c.id, playlists.c.name, func.count()).join(playlist_songs).group_by(playlists.c.id)
    query = query.where(playlists.c.member == member, playlists.c.replaced_by.is_(None))
    query = query.order_by(playlists.c.origin.desc(), playlists.c.id)
    return [SavedPlaylist(*row) for row in await conn.execute(query)]


async def songs_of(conn: Connection, member: int, playlist: int) -> list[int]:
    """The playlist's songs in order, or none if it is not the member's."""
    theirs = (playlists.c.id == playlist) & (playlists.c.member == member)
    query = select(playlist_songs.c.song).join(playlists).where(theirs)
    return list(await conn.scalars(query.order_by(playlist_songs.c.position)))


def numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows with playlist, playlist_name, artist and title, each playlist's together, ready for `add`."""
    names = pl.concat_str("artist", "title", separator="\n").str.to_lowercase().str.join("\n")
    lists = rows.group_by("playlist").agg(names=names)
    digests = [hashlib.sha256(text.encode()).hexdigest()[:32] for text in lists["names"]]
    rows = rows.join(lists.select("playlist", digest=pl.Series(digests)), on="playlist", maintain_order="left")
    return rows.sort("playlist", maintain_order=True).with_columns(position=pl.int_range(pl.len()).over("playlist"))


async def add(conn: Connection, origin: int, member: int | None, rows: pl.DataFrame) -> pl.DataFrame:
    """Store `numbered` rows that have their song and spelling. Returns `playlist` and `song` of those that are new."""
    rows = rows.rename({"playlist_name": "name"}).drop("playlist")
    rows = rows.join(await _headings(conn, origin, member, rows), on=["name", "digest"], maintain_order="left")
    # Rows arrive in order, so an earlier attempt has stored all of those up to its last.
    last = select(func.max(playlist_songs.c.position)).where(playlist_songs.c.playlist == playlists.c.id)
    query = select(playlists.c.id, last.scalar_subquery()).where(among(playlists.c.id, rows["playlist"].unique()))
    reached = await frame(conn, query, {"playlist": pl.Int64, "reached": pl.Int64})
    new = rows.join(reached, on="playlist").filter(pl.col("position") > pl.col("reached").fill_null(-1))
    new = new.unique(["playlist", "position"])
    if new.height:
        await bulk.append(conn, playlist_songs, new.sort("playlist", "position"))
        await state.bump(conn, state.Counter.CATALOG)
    return new.select("playlist", "song")


async def older_copies(conn: Connection, origin: int, member: int | None) -> pl.DataFrame:
    """The songs of each playlist (`id`) that one of the origin's (`playlist`) is a newer copy of.

    A copy has the same songs or, among a member's own playlists, the same name and at least half of them.
    """
    query = select(*(playlists.c[name] for name in HEADING)).where(playlists.c.replaced_by.is_(None))
    current = await frame(conn, query.where(playlists.c.member == member), HEADING)
    newer = current.filter(origin=origin).rename({"id": "playlist"})
    older = current.filter(pl.col("origin") < origin)
    keys = ["digest"] if member is None else ["digest", "name"]
    pairs = pl.concat(older.join(newer.unique(key), on=key).select("id", "playlist") for key in keys).unique()

    older_songs = (await _songs(conn, pairs["id"])).select("song", id="playlist")
    newer_songs = (await _songs(conn, pairs["playlist"])).select("playlist", "song", kept=True)
    both = pairs.join(older_songs, on="id").join(newer_songs, on=["playlist", "song"], how="left")
    share_kept = (pl.col("kept").count() / pl.len()).over("id", "playlist")
    return both.filter(share_kept >= SAME_PLAYLIST_SHARE).drop("kept")


async def replace(conn: Connection, copies: pl.DataFrame) -> None:
    """Set `older_copies` aside."""
    if copies.height:
        await bulk.overwrite(conn, playlists, copies.unique("id").select("id", replaced_by="playlist"))
        await state.bump(conn, state.Counter.CATALOG)


async def withdraw(conn: Connection, origin: int, limit: int | None = None) -> int:
    """Remove up to `limit` of the origin's playlists. Returns how many there were."""
    query = select(playlists.c.id, playlists.c.replaced_by).where(playlists.c.origin == origin).limit(limit)
    going = (await conn.execute(query)).all()
    for playlist, newer in going:
        if newer is not None:  # what this one replaced stays replaced
            await conn.execute(update(playlists).where(playlists.c.replaced_by == playlist).values(replaced_by=newer))
    await conn.execute(delete(playlists).where(among(playlists.c.id, [row.id for row in going])))
    return len(going)


async def _headings(conn: Connection, origin: int, member: int | None, rows: pl.DataFrame) -> pl.DataFrame:
    """The origin's `playlist` for each name and digest, made if need be."""
    wanted = rows.select("name", "digest").unique(maintain_order=True)
    query = select(*(playlists.c[name] for name in HEADING)).where(among(playlists.c.digest, wanted["digest"]))
    stored = (await frame(conn, query, HEADING)).filter(origin=origin)
    new = wanted.join(stored, on=["name", "digest"], how="anti", maintain_order="left")
    ids = await bulk.new_ids(conn, playlists, new.height)
    new = new.with_columns(id=pl.int_range(ids.start, ids.stop), origin=pl.lit(origin, pl.Int64))
    await bulk.append(conn, playlists, new.with_columns(member=pl.lit(member, pl.Int64)))
    return pl.concat([stored, new.select(stored.columns)]).select("name", "digest", playlist="id")


async def _songs(conn: Connection, ids: pl.Series) -> pl.DataFrame:
    columns = ["playlist", "song"]
    query = select(*(playlist_songs.c[name] for name in columns)).where(among(playlist_songs.c.playlist, ids))
    return await frame(conn, query, dict.fromkeys(columns, pl.Int64))
