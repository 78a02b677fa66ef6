"""Lists of songs, as lines of a card."""

from collections.abc import Iterable, Sequence

from discord.utils import format_dt

from bot.catalog.sql.songs import Song
from bot.chat.text import escape, mention, song_line
from bot.groups.words import who_plays
from bot.recommend.suggestions import Suggestion
from bot.recommend.words import why
from bot.stats.sql.play_counts import StoredPlay
from bot.words import counted, minutes
from recommender import Why

REASON_LIMIT = 200


def entry(number: int, song: Song, note: str = "", marks: str = "") -> str:
    """A numbered song with, beneath it, a note that is already safe markdown."""
    return f"{number}. {song_line(song)}{marks}" + (f"\n-# {note}" if note else "")


def song_lines(songs: Sequence[Song], most: int) -> list[str]:
    lines = [entry(number, song) for number, song in enumerate(songs[:most], 1)]
    return lines + [f"…and {len(songs) - most:,} more"] * (len(songs) > most)


def played_lines(played: Iterable[tuple[Song, int]]) -> list[str]:
    return [f"{entry(number, song)} · {counted(plays, 'play')}" for number, (song, plays) in enumerate(played, 1)]


def outcome(play: StoredPlay) -> str:
    skipped = " · skipped" + (f" at {minutes(play.played_ms)}" if play.played_ms is not None else "")
    return format_dt(play.ended_at, "R") + (skipped if play.skipped else "")


def suggestion_lines(suggestions: Sequence[Suggestion], *, for_playlist: bool = False) -> list[str]:
    all_new = all(each.pick.new for each in suggestions)
    return [
        entry(number, each.song, _reason(each, for_playlist), marks(each, all_new=all_new))
        for number, each in enumerate(suggestions, 1)
    ]


def marks(suggestion: Suggestion, *, all_new: bool) -> str:
    return " `new`" * (suggestion.pick.new and not all_new) + " `likely skip`" * suggestion.risky


def _reason(suggestion: Suggestion, for_playlist: bool) -> str:
    """Here, unlike on the command line, members have names."""
    if suggestion.pick.reason.kind is Why.LISTENERS:
        return who_plays(suggestion.pick.reason.members, mention)
    return escape(why(suggestion, for_playlist=for_playlist), REASON_LIMIT)
