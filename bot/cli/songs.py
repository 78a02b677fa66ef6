"""Songs and suggestions, in the terminal and as JSON."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from bot.cli.common import print_json, print_table, printable
from bot.features.suggestions import Suggestion
from bot.store.songs import Song
from bot.wording.reasons import why


def song_json(song: Song) -> dict[str, object]:
    return {"artist": song.artist, "title": song.title, "url": song.url, "id": song.id}


def linked_title(song: Song, marks: str = "") -> Text:
    return Text.assemble((printable(song.title), Style(link=song.url, bold=True)), (marks, "green"))


def print_suggestions(
    title: str, suggestions: Sequence[Suggestion], as_json: bool, *, for_playlist: bool = False
) -> None:
    reasoned = [(each, why(each, for_playlist=for_playlist)) for each in suggestions]
    if as_json:
        print_json([song_json(each.song) | {"reason": reason, "new": each.pick.new} for each, reason in reasoned])
    elif suggestions:
        rows = [
            (linked_title(each.song, " new" * each.pick.new), each.song.artist, reason) for each, reason in reasoned
        ]
        print_table(title, ["Song", "Artist", "Why"], rows)
