"""Auxcord's own export, which `bot.imports.export` writes."""

import msgspec
import polars as pl

from bot.imports import documents, values
from bot.imports.contents import Contents, checked_plays
from bot.imports.documents import Document, Whole
from bot.imports.formats.playlists import Entry, listed
from bot.store.songs import DESCRIPTION
from bot.store.sources import Source

PLAY = {**DESCRIPTION, "ended_at": pl.String, "played_ms": pl.Int64, "skipped": pl.Boolean}


class Song(msgspec.Struct, gc=False):
    artist: str | None = None
    title: str | None = None
    album: str | None = None
    spotify_id: str | None = None
    duration_ms: Whole | None = None


class Play(Song, gc=False):
    ended_at: str | None = None
    played_ms: Whole | None = None
    skipped: bool | None = None


class Playlist(msgspec.Struct):
    name: str
    songs: list[Song]


class Export(msgspec.Struct):
    plays: list[msgspec.Raw]
    playlists: list[Playlist] = []


def export(document: Document) -> list[Contents]:
    whole = document.whole(Export)
    plays = documents.frame(whole.plays, Play, PLAY)
    plays = plays.with_columns(ended_ms=values.times(plays["ended_at"])).drop("ended_at")
    lists = ((one.name, [Entry(*msgspec.structs.astuple(song)) for song in one.songs]) for one in whole.playlists)
    return [checked_plays(Contents(Source.AUXCORD, plays)), listed(lists)]
