"""The `--for`, `--song` and `--artist` options, and the remarks that say how they were understood."""

from typing import Annotated

import typer

from bot.cli.output import note
from bot.recommend.answering import Notes
from bot.recommend.requests import TypedRequest
from bot.recommend.words import remarks, understood_as

ForOption = Annotated[
    str | None, typer.Option("--for", metavar="TEXT", help='Such as "calm 90s rock", "sad, no rap" or "like Björk".')
]
SongsOption = Annotated[
    list[str] | None, typer.Option("--song", metavar="SONG", help="Start from any song or Spotify link. Repeatable.")
]
ArtistsOption = Annotated[
    list[str] | None, typer.Option("--artist", metavar="ARTIST", help="Start from any artist or link. Repeatable.")
]


def typed_request(text: str | None, songs: list[str] | None, artists: list[str] | None) -> TypedRequest:
    return TypedRequest(text, [*filter(str.strip, songs or ())], [*filter(str.strip, artists or ())])


def print_notes(notes: Notes, found: int) -> None:
    for sentence in filter(None, [understood_as(notes), *remarks(notes, found)]):
        note(sentence)
