"""Auxcord's own export, which `bot.imports.export` writes."""

from typing import Annotated

import msgspec
import polars as pl

from bot.imports import documents, values
from bot.imports.choices import Choices
from bot.imports.contents import MAX_NAME_LENGTH, Contents, checked_plays, checked_songs
from bot.imports.documents import Document, Whole
from bot.imports.formats.playlists import Entry, listed
from bot.store.members import Member
from bot.store.opinions import MOST_BLOCKED_ARTISTS, Verdict
from bot.store.songs import DESCRIPTION
from bot.store.sources import Source
from recommender import MoodWeights

PLAY = {**DESCRIPTION, "ended_at": pl.String, "played_ms": pl.Int64, "skipped": pl.Boolean}
MOST_OPINIONS = 20_000  # they are stored in one transaction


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


class Opinion(Song, kw_only=True):
    verdict: Verdict


class BlockedArtist(msgspec.Struct):
    artist: Annotated[str, msgspec.Meta(max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]+\Z")]


class Settings(msgspec.Struct):
    timezone: str = Member.timezone
    mood_weights: MoodWeights | None = None


class Records(msgspec.Struct):
    opinions: Annotated[list[Opinion], msgspec.Meta(max_length=MOST_OPINIONS)] = []
    blocked_artists: Annotated[list[BlockedArtist], msgspec.Meta(max_length=MOST_BLOCKED_ARTISTS)] = []
    members: list[Settings] = []


class Export(msgspec.Struct):
    plays: list[msgspec.Raw]
    playlists: list[Playlist] = []
    records: Records = msgspec.field(default_factory=Records)


def export(document: Document) -> list[Contents]:
    whole = document.whole(Export)
    plays = documents.frame(whole.plays, Play, PLAY)
    plays = plays.with_columns(ended_ms=values.times(plays["ended_at"])).drop("ended_at")
    lists = ((one.name, [Entry(*msgspec.structs.astuple(song)) for song in one.songs]) for one in whole.playlists)
    return [checked_plays(Contents(Source.AUXCORD, plays, choices=(_choices(whole.records),))), listed(lists)]


def _choices(records: Records) -> Choices:
    verdicts = documents.columns(records.opinions, {**DESCRIPTION, "verdict": pl.String})
    settings = next(iter(records.members), Settings())
    return Choices(
        checked_songs(Contents(Source.AUXCORD, verdicts)).rows,
        [one.artist for one in records.blocked_artists],
        settings.timezone,
        settings.mood_weights or MoodWeights(),
    )
