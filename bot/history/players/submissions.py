"""Reading the body of a submission. Fields that Auxcord has no use for, such as a page's address, are never kept."""

import re
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from bot.errors import UserError
from bot.history.text import clean
from bot.integrations.music import length_ms
from bot.integrations.spotify_links import track_in

MOST_LISTENS = 1_000
MOST_BYTES = MOST_LISTENS * 10_240
LONGEST_NAME = 1_000
MOST_ARTISTS = 50
EARLIEST_S = 1_033_430_400  # October 2002
AHEAD_S = 3_600
UNNAMED_CLIENT = "Player"
CLIENT = re.compile(r"\w[\w .()-]{0,39}")


class ListenType(StrEnum):
    SINGLE = "single"
    IMPORT = "import"
    PLAYING_NOW = "playing_now"


class SentSong(Struct, frozen=True):
    """As the player describes it."""

    artist: str
    title: str
    album: str = ""
    spotify_id: str | None = None
    duration_ms: int | None = None
    artists: tuple[str, ...] | None = None

    def is_same(self, other: "SentSong") -> bool:
        return (self.artist.casefold(), self.title.casefold()) == (other.artist.casefold(), other.title.casefold())


class Listen(Struct, frozen=True):
    song: SentSong
    client: str
    started_ms: int  # for `playing_now`, when it arrived
    played_ms: int | None = None


class Submission(Struct, frozen=True):
    type: ListenType
    listens: list[Listen]


class _Extras(Struct):
    """Clients give these in many types. One that cannot be read is ignored."""

    duration_ms: Any = None
    duration: Any = None
    duration_played: Any = None
    artist_names: Any = None
    spotify_id: Any = None
    submission_client: Any = None
    media_player: Any = None


class _Metadata(Struct):
    artist_name: str
    track_name: str
    release_name: str | None = None
    additional_info: _Extras | None = None


class _Listen(Struct):
    track_metadata: _Metadata
    listened_at: float | None = None


class _Body(Struct):
    listen_type: ListenType
    payload: list[msgspec.Raw]  # decoded only once they have been counted


def parse(body: bytes, now_ms: int) -> Submission:
    """Like ListenBrainz, this refuses the whole submission if one listen is wrong, and says which."""
    sent = _decode(body, _Body, "The submission")
    most = MOST_LISTENS if sent.listen_type is ListenType.IMPORT else 1
    if not 0 < len(sent.payload) <= most:
        allowed = f"1 to {most:,} listens" if most > 1 else "exactly one listen"
        raise UserError(f"A submission of type {sent.listen_type} must hold {allowed}.")
    listens = [_listen(raw, f"Listen {n}", sent.listen_type, now_ms) for n, raw in enumerate(sent.payload, 1)]
    return Submission(sent.listen_type, listens)


def _decode(data: bytes | msgspec.Raw, shape: Any, what: str) -> Any:
    try:
        return msgspec.json.decode(data, type=shape, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(f"{what} cannot be read: {str(error)[:200]}.") from None


def _listen(raw: msgspec.Raw, what: str, kind: ListenType, now_ms: int) -> Listen:
    sent: _Listen = _decode(raw, _Listen, what)
    extras = sent.track_metadata.additional_info or _Extras()
    song, client = _song(sent.track_metadata, extras, what), _client(extras)
    if kind is ListenType.PLAYING_NOW:
        return Listen(song, client, now_ms)
    latest_s = now_ms // 1000 + AHEAD_S
    if sent.listened_at is None or not EARLIEST_S <= sent.listened_at <= latest_s:
        raise UserError(f"{what} needs a listened_at in Unix seconds, from October 2002 to an hour from now.")
    started_ms, played_ms = int(sent.listened_at) * 1000, _length(extras.duration_played, unit_ms=1000)
    return Listen(song, client, started_ms, played_ms if started_ms + (played_ms or 0) <= latest_s * 1000 else None)


def _song(sent: _Metadata, extras: _Extras, what: str) -> SentSong:
    names = sent.artist_name, sent.track_name, sent.release_name or ""
    if max(map(len, names)) > LONGEST_NAME:
        raise UserError(f"{what} has a name of over {LONGEST_NAME:,} characters.")
    artist, title, album = map(clean, names)
    if not (artist and title):
        raise UserError(f"{what} has an empty artist_name or track_name.")
    length = _length(extras.duration_ms, unit_ms=1) or _length(extras.duration, unit_ms=1000)
    return SentSong(artist, title, album, track_in(extras.spotify_id), length, _artists(extras.artist_names))


def _artists(sent: Any) -> tuple[str, ...] | None:
    if isinstance(sent, list) and len(sent) <= MOST_ARTISTS and all(isinstance(name, str) for name in sent):
        return tuple(filter(None, (clean(name) for name in sent if len(name) <= LONGEST_NAME))) or None
    return None


def _length(sent: Any, unit_ms: int) -> int | None:
    try:
        return length_ms(msgspec.convert(sent, float, strict=False), unit_ms)
    except msgspec.ValidationError:
        return None


def _client(extras: _Extras) -> str:
    named = (CLIENT.match(name) for name in (extras.submission_client, extras.media_player) if isinstance(name, str))
    return next((found[0].strip() for found in named if found), UNNAMED_CLIENT)
