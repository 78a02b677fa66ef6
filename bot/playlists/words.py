"""Playlists and their schedules, in words."""

from collections.abc import Sequence

from bot.catalog.sql.songs import Song
from bot.playlists.delivery import Delivery
from bot.playlists.listing import ListedPlaylist
from bot.playlists.recipes import Every, Timing
from bot.recommend.words import remarks, understood_as
from bot.words import counted

MOST_NAMED = 25


def when(timing: Timing) -> str:
    day = "day" if timing.every is Every.DAY else timing.weekday.name
    return f"every {day} at {timing.hour:02}:00 {timing.zone}"


def standing(listed: ListedPlaylist) -> list[str]:
    """Phrases on a playlist's size and schedule, and on what holds it up."""
    phrases = [counted(len(listed.playlist.contents.songs), "song")] * bool(listed.playlist.contents.songs)
    phrases += [when(listed.timing)] if listed.timing else []
    phrases += ["paused until you run /start on its server"] * listed.paused
    return phrases + ["its latest songs are not on Spotify yet"] * listed.behind


def about(delivery: Delivery) -> list[str]:
    """How the request behind a new playlist was read, and what fell short."""
    if delivery.notes is None:
        return []
    return [*filter(None, [understood_as(delivery.notes)]), *remarks(delivery.notes, len(delivery.songs))]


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
