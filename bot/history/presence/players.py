"""The music players whose Discord statuses are recorded, and how each fills its fields."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bot.history.duplicates import LONGEST_SONG_MS
from bot.history.presence.tracker import SPOTIFY, Status
from bot.history.sources import LONGEST_PLAY_MS
from bot.history.text import clean

Activity = Mapping[str, Any]  # as Discord sends it

PLAYING, LISTENING = 0, 2  # activity types
FIELD_LIMIT = 128  # players cut a longer name here
LATEST_TIME_MS = 2**46
EARLIEST_TIME_MS = 10**11  # 1973. A smaller time is in seconds.
SPOTIFY_COVER = re.compile(r"spotify:[0-9A-Za-z]{1,64}")


@dataclass(frozen=True)
class Player:
    """`title`, `artist` and `album` are patterns whose group finds each in `details`, `state` and `large_text`."""

    name: str  # names the origin of its plays, so it must not change
    applications: tuple[int, ...] = ()
    shown_as: str | None = None  # the activity's name, for players whose operators register their own application
    types: tuple[int, ...] = (LISTENING,)
    title: str = "(.+)"
    artist: str = "(.+)"
    album: str | None = "(.+)"  # None where the field may hold something else
    usual_name: str | None = None  # if set, any other activity name is the artist, who is then missing from `state`
    paused_text: str | None = None  # how `large_text` starts while paused
    end_optional: bool = False


PLAYERS = (
    Player("Pear Desktop", (1177081335727267940,), paused_text="⏸"),
    Player("YouTube Music Desktop", (1143202598460076053,), album=None),
    Player("YouTube Music (PreMiD)", (463151177836658699,), usual_name="YouTube Music", end_optional=True),
    Player("Apple Music (AMWin-RP)", (1066220978406953012,), album=None),
    Player("Cider", (911790844204437504, 886578863147192350), types=(PLAYING, LISTENING), artist="by (.+)"),
    Player("Plex", (413407336082833418,), album=r"(.+?)(?: \(\d{4}\))?"),
    Player("Jellyfin", (1053747938519679018,), "Jellyfin", artist="By (.+?)(?: [-|•·] .*)?", album=None),
    Player("Navidrome", shown_as="Navidrome"),
    Player("Feishin", (1165957668758900787,), types=(PLAYING, LISTENING), artist="(?:By )?(.+)"),
    Player("Tidal Hi-Fi", (833617820704440341,), title="(?:Listening to )?(.+)"),
    Player("foobar2000", (507982587416018945,), artist="by (.+)", album=None),
)
SPOTIFY_PLAYER = Player(SPOTIFY)
BY_APPLICATION = {application: player for player in PLAYERS for application in player.applications}
BY_NAME = {player.shown_as: player for player in PLAYERS if player.shown_as}


def identify(activity_type: int, name: str | None, application: int | None) -> Player | None:
    """The player behind an activity. Any application can take any name, but Spotify's own status has none."""
    if application is None and name == SPOTIFY:
        player: Player | None = SPOTIFY_PLAYER
    else:
        player = BY_APPLICATION.get(application or 0) or BY_NAME.get(name or "")
    return player if player and activity_type in player.types else None


def read(player: Player, activity: Activity) -> Status | None:
    """The song that the player is playing, if any. Any program can set a status, so no field's type is trusted."""
    try:
        return _spotify_song(activity) if player is SPOTIFY_PLAYER else _other_song(player, activity)
    except (TypeError, ValueError, AttributeError, OverflowError):
        return None


def _spotify_song(activity: Activity) -> Status | None:
    start, end = _times(activity)
    title, assets = clean(activity.get("details")), activity.get("assets") or {}
    if not (title and 0 < start < end <= min(start + LONGEST_PLAY_MS, LATEST_TIME_MS)):
        return None
    track, cover = clean(activity.get("sync_id")), clean(assets.get("large_image"))
    artist, album = clean(activity.get("state")), clean(assets.get("large_text"))
    known_cover = cover if SPOTIFY_COVER.fullmatch(cover) else None
    return Status(track if track.isalnum() else None, artist, title, album, start, end, known_cover)


def _other_song(player: Player, activity: Activity) -> Status | None:
    """None while paused, when most players drop their times, and for what is too long to be a song."""
    start, end = _times(activity)
    if open_ended := player.end_optional and not end:
        end = start + LONGEST_SONG_MS
    if not 0 < start < end <= min(start + LONGEST_SONG_MS, LATEST_TIME_MS):
        return None
    large_text = clean((activity.get("assets") or {}).get("large_text"))
    if player.paused_text and large_text.startswith(player.paused_text):
        return None
    credit = clean(activity.get("state"))
    if not credit and player.usual_name and (name := clean(activity.get("name"))) != player.usual_name:
        credit = name
    title, artist = _field(player.title, clean(activity.get("details"))), _field(player.artist, credit)
    if not (title and artist):
        return None
    album = _field(player.album, large_text) if player.album else ""
    return Status(None, artist, title, album, start, end, player=player.name, open_ended=open_ended)


def _times(activity: Activity) -> tuple[int, int]:
    """The start and the end in milliseconds, or 0 for one that is missing."""
    timestamps = activity.get("timestamps") or {}
    start, end = int(timestamps.get("start") or 0), int(timestamps.get("end") or 0)
    return (start * 1000, end * 1000) if start < EARLIEST_TIME_MS else (start, end)


def _field(pattern: str, text: str) -> str:
    """Empty if the text has another form or was cut short, as a guess would store a wrong name."""
    found = re.fullmatch(pattern, text) if len(text) < FIELD_LIMIT else None
    return clean(found[1]) if found else ""
