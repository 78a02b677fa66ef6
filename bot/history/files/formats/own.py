"""Auxcord's own export, which `bot.members.export_format` writes."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

import msgspec
import polars as pl

from bot.catalog.columns import DESCRIPTION, DETAILS
from bot.catalog.names import MOST_ARTISTS
from bot.history.files import documents, values
from bot.history.files.contents import Contents, checked_plays, checked_songs
from bot.history.files.documents import Document, Whole
from bot.history.files.formats.playlists import PlaylistRow, listed
from bot.history.files.limits import MAX_NAME_LENGTH
from bot.history.files.preferences import ExportedPreferences
from bot.history.sources import Source
from bot.integrations.song_links import MusicService
from bot.members.sql.members import Member
from bot.members.sql.opinions import MOST_BLOCKED_ARTISTS, Verdict
from recommender import MoodWeights

PLAY = {**DESCRIPTION, **DETAILS, "time": pl.String, "played_ms": pl.Int64, "skipped": pl.Boolean}
MOST_OPINIONS = 20_000  # they are stored in one transaction
Time = Annotated[datetime, msgspec.Meta(tz=True)]
Name = Annotated[str, msgspec.Meta(max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*\Z")]


class SongRecord(msgspec.Struct, gc=False):
    artist: str | None = None
    title: str | None = None
    album: str | None = None
    spotify_id: str | None = None
    duration_ms: Whole | None = None


class PlayRecord(SongRecord, gc=False):
    time: str | None = msgspec.field(name="ended_at", default=None)
    played_ms: Whole | None = None
    skipped: bool | None = None
    artists: Annotated[list[Name], msgspec.Meta(max_length=MOST_ARTISTS)] | None = None
    album_artist: Name | None = None
    track_number: Whole | None = None
    cover: Name | None = None
    year: Annotated[int, msgspec.Meta(ge=0, le=9999)] | None = None


class PlaylistRecord(msgspec.Struct):
    name: str
    songs: list[SongRecord]


class Opinion(SongRecord, kw_only=True):
    verdict: Verdict
    chosen_at: Time | None = None


class BlockedArtistRecord(msgspec.Struct):
    artist: Annotated[str, msgspec.Meta(max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]+\Z")]
    chosen_at: Time | None = None


class SettingsRecord(msgspec.Struct):
    timezone: str = Member.timezone
    mood_weights: MoodWeights | None = None
    music_service: MusicService = MusicService.SPOTIFY


class Records(msgspec.Struct):
    opinions: Annotated[list[Opinion], msgspec.Meta(max_length=MOST_OPINIONS)] = []
    blocked_artists: Annotated[list[BlockedArtistRecord], msgspec.Meta(max_length=MOST_BLOCKED_ARTISTS)] = []
    members: list[SettingsRecord] = []


class Export(msgspec.Struct):
    plays: list[msgspec.Raw]
    playlists: list[PlaylistRecord] = []
    records: Records = msgspec.field(default_factory=Records)


def export(document: Document) -> list[Contents]:
    whole = document.whole(Export)
    plays = values.timed(documents.records(Source.AUXCORD, whole.plays, PlayRecord, PLAY))
    lists = ((one.name, [PlaylistRow(*msgspec.structs.astuple(song)) for song in one.songs]) for one in whole.playlists)
    return [checked_plays(replace(plays, choices=(_choices(whole.records),))), listed(lists)]


def _choices(records: Records) -> ExportedPreferences:
    verdicts = documents.columns(
        records.opinions, {**DESCRIPTION, "verdict": pl.String, "chosen_at": pl.Datetime("ms", "UTC")}
    )
    settings = next(iter(records.members), SettingsRecord())
    return ExportedPreferences(
        checked_songs(Contents(Source.AUXCORD, verdicts)).rows,
        {one.artist: one.chosen_at for one in records.blocked_artists},
        settings.timezone,
        settings.mood_weights or MoodWeights(),
        settings.music_service,
    )
