"""Reading music players' statuses out of a member's activities."""

from collections.abc import Iterable

import discord
from discord.activity import ActivityTypes

from bot.history.presence import players
from bot.history.presence.players import Player
from bot.history.presence.tracker import Status


def statuses(activities: Iterable[ActivityTypes]) -> tuple[Status, ...]:
    """The song that each known player is playing."""
    found: dict[str, Status] = {}
    for activity in activities:
        if (player := player_of(activity)) and (status := players.read(player, activity.to_dict())):
            found.setdefault(player.name, status)
    return tuple(found.values())


def player_of(activity: ActivityTypes) -> Player | None:
    if isinstance(activity, discord.Spotify):
        return players.SPOTIFY_PLAYER
    if isinstance(activity, discord.Activity):  # as is Spotify's status for a local file, which has no track id
        return players.identify(activity.type.value, activity.name, activity.application_id)
    return None
