"""How to spell a song for a service that matches names letter by letter."""

import re
from collections.abc import Sequence

from bot.integrations.music import NamedSong
from recommender.names.keys import lowered, without_credits

_GUESTS = re.compile(r"[(\[]\s*(?:feat|ft|featuring|with)\b\.?\s([^()\[\]]+)[)\]]", re.IGNORECASE)


def plain_title(song: NamedSong) -> str:
    """Without the guest credits and remaster notes that Spotify puts in titles, and other services do not."""
    return without_credits(lowered(song.title))


def credits_of(song: NamedSong, joined_by: Sequence[str] = (" & ", " feat. ")) -> list[str]:
    """The ways in which the song may be credited, the whole credit first and its first artist last."""
    first, *others = (name.strip() for name in song.artist.split(";"))
    if not others and (guests := _GUESTS.search(song.title)) and guests[0].lower() not in plain_title(song):
        others = [guests[1].strip()]
    return [*(f"{first}{join}{', '.join(others)}" for join in joined_by if others), first]
