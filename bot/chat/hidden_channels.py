"""Lets discord.py read a voice channel that the bot cannot view.

Discord blanks such a channel, and does not say whether `bitrate` and `user_limit` stay. Without them, discord.py 2.7
raises KeyError and drops the connection.
"""

from typing import Any

from discord.channel import VocalGuildChannel

_update = VocalGuildChannel._update


def tolerate_missing_fields() -> None:
    def update(self: VocalGuildChannel, guild: Any, data: Any) -> None:
        _update(self, guild, {"bitrate": 0, "user_limit": 0} | data)

    VocalGuildChannel._update = update  # type: ignore[method-assign]
