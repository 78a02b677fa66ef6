"""Reads a playlist given as a Spotify link, an imported playlist's name or a file. Nothing is stored."""

import asyncio
import os
import re
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from bot.app import App
from bot.catalog.sql import facts, resolver, songs, visibility
from bot.catalog.sql.songs import DESCRIPTION, UNSTORED, Song
from bot.errors import UserError
from bot.history.files import capped
from bot.history.files.limits import MB
from bot.history.files.parts import File
from bot.members.context import RequestContext
from bot.playlists.from_files import called, from_file, plain, within_limit
from bot.playlists.house import reading
from bot.playlists.sql import imported_playlists

MOST_BYTES = 50 * MB
REFERENCE = re.compile(r"playlist#(\d{1,18})")


@dataclass(frozen=True)
class SongList:
    name: str
    songs: list[Song]
    rows: pl.DataFrame  # one for each of `songs`: `song` (null if unstored), its description, and a file's features

    @property
    def stored(self) -> list[Song]:
        return [song for song in self.songs if song.id != UNSTORED]


async def given(app: App, ctx: RequestContext, playlist: str | None, file: File | None = None) -> SongList:
    """`playlist` is a Spotify link, an imported playlist's name, or the name of one of several in `file`."""
    if file:
        name, rows = await capped.read(from_file, file, playlist)
    elif not playlist:
        raise UserError("Give a playlist: a Spotify link, the name of one that you imported, or a file.")
    elif linked := reading.linked_playlist(playlist):
        name, rows = await reading.read(app, ctx.id, linked)
    else:
        return await _imported(app, ctx, playlist)
    return await _matched(app, ctx, name, within_limit(rows))


async def named(app: App, ctx: RequestContext, text: str) -> SongList:
    """For the command line, where `text` may also be a path."""
    if await asyncio.to_thread(os.path.isfile, text):  # which, unlike Path, takes text of any length
        return await given(app, ctx, None, File(Path(text).name, Path(text)))
    return await given(app, ctx, text)


async def offered(app: App, ctx: RequestContext, text: str) -> list[tuple[str, str]]:
    """The names of the member's imported playlists that hold `text`, each with text that `given` reads as it."""
    fitting = [(id_, name) for id_, name in (await _names(app, ctx)).items() if plain(text) in plain(name)]
    return [(name, f"playlist#{id_}") for id_, name in fitting]


async def _imported(app: App, ctx: RequestContext, text: str) -> SongList:
    names = await _names(app, ctx)
    referred = REFERENCE.fullmatch(text)
    chosen = int(referred[1]) if referred else called(text, names)
    if chosen is None or chosen not in names:
        if near := [name for name in names.values() if plain(text) in plain(name)]:
            raise UserError(f"Which playlist do you mean? Give its whole name: {', '.join(near[:10])}.")
        raise UserError("No file or imported playlist of that name was found. Give a Spotify playlist link or a file.")
    async with app.db.read() as conn:
        ids = await imported_playlists.songs_of(conn, ctx.id, chosen)
        known = await songs.get(conn, ids, ctx)
        own = await facts.of_member(conn, ctx.id, ids)
    listed = [known[song] for song in ids]
    rows = [(song.id, song.artist, song.title, "", song.spotify_id, song.duration_ms) for song in listed]
    described = pl.DataFrame(rows, {"song": pl.Int64, **DESCRIPTION}, orient="row")
    return SongList(names[chosen], listed, described.join(own, on="song", how="left", maintain_order="left"))


async def _matched(app: App, ctx: RequestContext, name: str, rows: pl.DataFrame) -> SongList:
    async with app.db.read() as conn:
        found = await resolver.find(conn, rows, ctx.id)
        known = await visibility.known_songs(conn, ctx, found.drop_nulls())
    described = rows.select("artist", "title", "spotify_id", "duration_ms").iter_rows()
    listed = [
        known.get(song)
        or Song(UNSTORED, songs.first_artist(artist), title, spotify_id, duration_ms, service=ctx.service)
        for song, (artist, title, spotify_id, duration_ms) in zip(found, described, strict=True)
    ]
    return SongList(
        name, listed, rows.with_columns(song=pl.Series([song.id or None for song in listed], dtype=pl.Int64))
    )


async def _names(app: App, ctx: RequestContext) -> dict[int, str]:
    async with app.db.read() as conn:
        return {playlist.id: playlist.name for playlist in await imported_playlists.of(conn, ctx.id)}
