"""Lists of songs, and the controls that every one of them has."""

from collections.abc import Iterable, Sequence

from bot.chat.cards import Card, show
from bot.chat.controls import Control, action
from bot.chat.guard import Interaction, asker_of
from bot.chat.text import inert, song_choices, song_line
from bot.features import steering
from bot.features.suggestions import Suggestion
from bot.store.opinions import Verdict
from bot.store.songs import Song
from bot.wording import counted
from bot.wording.reasons import why

REASON_LIMIT = 200


def entry(number: int, song: Song, note: str = "", marks: str = "") -> str:
    """A numbered song with, beneath it, a note that is already safe markdown."""
    return f"{number}. {song_line(song)}{marks}" + (f"\n-# {note}" if note else "")


def song_lines(songs: Sequence[Song], most: int) -> list[str]:
    lines = [entry(number, song) for number, song in enumerate(songs[:most], 1)]
    return lines + [f"…and {len(songs) - most:,} more"] * (len(songs) > most)


def played_lines(played: Iterable[tuple[Song, int]]) -> list[str]:
    return [f"{entry(number, song)} · {counted(plays, 'play')}" for number, (song, plays) in enumerate(played, 1)]


def suggestion_lines(suggestions: Sequence[Suggestion], *, for_playlist: bool = False) -> list[str]:
    return [
        entry(number, each.song, inert(why(each, for_playlist=for_playlist), REASON_LIMIT), marks(each))
        for number, each in enumerate(suggestions, 1)
    ]


def marks(suggestion: Suggestion) -> str:
    return " `new`" * suggestion.pick.new + " `likely skip`" * suggestion.risky


def feedback_menus(songs: Sequence[Song]) -> list[Control]:
    choices = song_choices(songs)
    return [
        judge.menu("👍 Like…", choices, Verdict.LIKED, several=True),
        judge.menu("👎 Not for me…", choices, Verdict.DISLIKED, several=True),
    ]


@action("judge")
async def judge(interaction: Interaction, verdict: str, *songs: str) -> None:
    judged = await steering.judge(
        interaction.client.app, await asker_of(interaction), map(int, songs), Verdict(verdict)
    )
    title, footer = {
        Verdict.LIKED: ("Liked", "You will get more like this."),
        Verdict.DISLIKED: (
            "Not for you",
            "It will not be suggested again, and less like it will. /unblock undoes this.",
        ),
        Verdict.BLOCKED: ("Blocked", "It stays out of your taste, statistics and picks. /unblock undoes this."),
    }[Verdict(verdict)]
    await show(interaction, Card(title, [song_line(song) for song in judged], footer))
