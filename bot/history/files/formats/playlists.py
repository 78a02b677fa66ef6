"""Playlists in JSON: Spotify's Playlist and YourLibrary files, and slices of the Million Playlist Dataset."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote_plus

import msgspec
import polars as pl

from bot.history.files.contents import Contents, checked_songs
from bot.history.files.documents import Document, Whole
from bot.history.files.limits import limit_rows
from bot.history.sources import Source

ROW = {"playlist": pl.Int64, **dict.fromkeys(["playlist_name", "artist", "title", "album", "spotify_id"], pl.String)}
ROW |= {"duration_ms": pl.Int64, "spoken": pl.Boolean, "track_number": pl.Int64}


class PlaylistRow(NamedTuple):
    artist: str | None = None
    title: str | None = None
    album: str | None = None
    spotify_id: str | None = None
    duration_ms: float | None = None
    spoken: bool = False
    track_number: int | None = None


class ExportedTrack(msgspec.Struct, rename="camel"):
    artist_name: str | None = None
    track_name: str | None = None
    album_name: str | None = None
    track_uri: str | None = None


class LocalTrack(msgspec.Struct):
    uri: str = ""


class Item(msgspec.Struct, rename="camel"):
    track: ExportedTrack | None = None
    local_track: LocalTrack | None = None
    episode: object = None
    audiobook: object = None

    def entry(self) -> PlaylistRow:
        if track := self.track:
            return PlaylistRow(track.artist_name, track.track_name, track.album_name, track.track_uri)
        if self.local_track and len(fields := self.local_track.uri.split(":")) == 6:
            artist, album, title = map(unquote_plus, fields[2:5])  # spotify:local:artist:album:title:seconds
            return PlaylistRow(artist, title, album)
        return PlaylistRow(spoken=bool(self.episode or self.audiobook))


class DatasetTrack(msgspec.Struct, gc=False):
    artist_name: str | None = None
    track_name: str | None = None
    album_name: str | None = None
    track_uri: str | None = None
    duration_ms: Whole | None = None

    def entry(self) -> PlaylistRow:
        return PlaylistRow(self.artist_name, self.track_name, self.album_name, self.track_uri, self.duration_ms)


class ExportedPlaylist(msgspec.Struct):
    name: str | None = None
    items: list[Item] = []
    tracks: list[DatasetTrack] = []


class Playlists(msgspec.Struct):
    playlists: list[ExportedPlaylist]


class SavedTrack(msgspec.Struct):
    artist: str | None = None
    track: str | None = None
    album: str | None = None
    uri: str | None = None


class Library(msgspec.Struct):
    tracks: list[SavedTrack]


def spotify_playlists(document: Document) -> Contents:
    lists = document.whole(Playlists).playlists
    return listed((one.name, [*map(Item.entry, one.items), *map(DatasetTrack.entry, one.tracks)]) for one in lists)


def spotify_library(document: Document) -> Contents:
    saved = document.whole(Library).tracks
    return listed(
        [("Liked Songs", [PlaylistRow(track.artist, track.track, track.album, track.uri) for track in saved])]
    )


def listed(lists: Iterable[tuple[str | None, Iterable[PlaylistRow]]], *, guessed: bool = False) -> Contents:
    rows = [(number, name or "Untitled", *entry) for number, (name, entries) in enumerate(lists) for entry in entries]
    limit_rows(len(rows))
    contents = Contents(Source.PLAYLISTS, pl.DataFrame(rows, ROW, orient="row", strict=False), guessed=guessed)
    # macOS writes an accent as a character of its own.
    contents = contents.with_columns(pl.col("artist", "title", "album").str.normalize("NFC"))
    return checked_songs(contents.leave_out("podcast", pl.col("spoken")))
