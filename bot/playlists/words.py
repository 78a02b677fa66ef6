"""Playlists and their schedules, in words."""

from collections.abc import Sequence

from bot.catalog.sql.songs import Song
from bot.playlists.delivery import Delivery
from bot.playlists.recipes import Every, Timing
from bot.playlists.song_lists import SongList
from bot.words import counted

MOST_NAMED = 25


def when(timing: Timing) -> str:
    day = "day" if timing.every is Every.DAY else timing.weekday.name
    return f"every {day} at {timing.hour:02}:00 {timing.zone}"


def coverage(given: SongList) -> str:
    """Empty when every song of a playlist to extend is known."""
    if len(given.stored) == len(given.songs):
        return ""
    if not given.stored:
        return "Going by its artists: none of its songs is known here."
    return f"Going by {len(given.stored):,} of its {counted(len(given.songs), 'song')}: the rest are not known here."


def changes(delivery: Delivery) -> list[str]:
    """Which songs did not make it to Spotify, and which took their places."""
    matched = delivery.matched
    kinds = {
        "Not found on Spotify": matched.not_found,
        "Left out, as Spotify allows only so many searches": matched.not_searched,
        "Added instead": matched.replacements,
    }
    return [f"{kind}: {_named(songs)}." for kind, songs in kinds.items() if songs]


def _named(songs: Sequence[Song]) -> str:
    names = [f"{song.title[:40]} by {song.artist[:30]}" for song in songs[:MOST_NAMED]]
    return "; ".join(names + [f"and {len(songs) - MOST_NAMED:,} more"] * (len(songs) > MOST_NAMED))
