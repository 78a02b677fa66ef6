"""Reading the Spotify status out of a member's activities."""

from collections.abc import Iterable, Mapping
from typing import Any

import discord
from discord.activity import ActivityTypes

from bot.history.presence.tracker import Status
from bot.history.sql.plays import LONGEST_PLAY_MS

LATEST_TIME_MS = 2**46


def spotify_track(activities: Iterable[ActivityTypes]) -> Status | None:
    for activity in activities:
        # A local file has no track id, so discord.py makes it a plain Activity.
        if activity.type is discord.ActivityType.listening and activity.name == "Spotify":
            try:
                return _track(activity.to_dict())
            except (TypeError, ValueError, AttributeError):
                return None
    return None


def _track(status: Mapping[str, Any]) -> Status | None:
    """Any program can set a status like Spotify's, so nothing in it is trusted to be storable."""
    timestamps = status.get("timestamps") or {}
    start, end = int(timestamps.get("start") or 0), int(timestamps.get("end") or 0)
    title = _text(status.get("details"))
    if not (title and 0 < start < end <= min(start + LONGEST_PLAY_MS, LATEST_TIME_MS)):
        return None
    album = _text((status.get("assets") or {}).get("large_text"))
    spotify_id = _text(status.get("sync_id"))
    return Status(spotify_id if spotify_id.isalnum() else None, _text(status.get("state")), title, album, start, end)


def _text(value: str | None) -> str:
    return value.encode(errors="replace").decode().replace("\0", "").strip() if value else ""
