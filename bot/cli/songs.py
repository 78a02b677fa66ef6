"""Songs and suggestions, in the terminal and as JSON."""

from collections.abc import Iterable, Sequence

from rich.style import Style
from rich.text import Text

from bot.catalog.sql.songs import Song
from bot.cli.output import print_json, print_table, printable
from bot.recommend.suggestions import Suggestion
from bot.recommend.words import why
from bot.taste.unique import UniqueEntry
from bot.taste.words import why_unique


def song_json(song: Song) -> dict[str, object]:
    return {"artist": song.artist, "title": song.title, "url": song.url, "id": song.id}


def linked_title(song: Song, marks: str = "") -> Text:
    return Text.assemble((printable(song.title), Style(link=song.url, bold=True)), (marks, "green"))


def played_json(played: Iterable[tuple[Song, int]]) -> list[dict[str, object]]:
    return [song_json(song) | {"plays": plays} for song, plays in played]


def print_played(title: str, played: Iterable[tuple[Song, int]]) -> None:
    print_table(title, ["Song", "Artist", "Plays"], [(linked_title(song), song.artist, n) for song, n in played])


def print_songs(title: str, songs: Iterable[Song]) -> None:
    print_table(title, ["Song", "Artist"], [(linked_title(song), song.artist) for song in songs])


def print_suggestions(
    title: str, suggestions: Sequence[Suggestion], as_json: bool, *, for_playlist: bool = False
) -> None:
    listed, rows, mixed = [], [], not all(each.pick.new for each in suggestions)
    for each in suggestions:
        reason = why(each, for_playlist=for_playlist)
        listed.append(song_json(each.song) | {"reason": reason, "new": each.pick.new, "likely_skip": each.risky})
        marks = " new" * (mixed and each.pick.new) + " likely skip" * each.risky
        rows.append((linked_title(each.song, marks), each.song.artist, reason))
    if as_json:
        print_json(listed)
    elif rows:
        print_table(title, ["Song", "Artist", "Why"], rows)


def unique_json(entries: Sequence[UniqueEntry], *, theirs: bool) -> list[dict[str, object]]:
    return [
        song_json(each.song)
        | {"score": each.standout.score, "percentile": each.standout.percentile}
        | {"reason": why_unique(each, theirs=theirs), "with": [*map(song_json, each.others)]}
        for each in entries
    ]
