"""The `for`, `song` and `artist` options, and the lines that say how they were understood."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar

from discord import app_commands

from bot.app import App
from bot.catalog import search
from bot.chat.options import completing, song_offers
from bot.chat.text import escape
from bot.members.context import RequestContext
from bot.recommend.answering import Notes
from bot.recommend.requests import TypedRequest
from bot.recommend.words import remarks, understood_as
from recommender.request import suggestions
from recommender.request.request import LONGEST_TEXT

Command = TypeVar("Command", bound=Callable[..., Any])
Offers = Iterable[tuple[str, str]]

For = app_commands.Range[str, 1, LONGEST_TEXT]
Names = app_commands.Range[str, 1, 600]
SEPARATOR = ";"
NOTE_LIMIT = 400


def request_options(command: Command) -> Command:
    """Describe and autocomplete a command's `for_`, `song` and `artist` parameters."""
    app_commands.rename(for_="for")(command)
    app_commands.describe(
        for_="In your words: calm 90s rock · workout · sad, no rap · like Björk and Portishead",
        song="Start from any song or Spotify link. Put ; between several",
        artist="Start from any artist or Spotify link. Put ; between several",
    )(command)
    app_commands.autocomplete(for_=_complete_words, song=_last_of(_songs), artist=complete_artists)(command)
    return command


def typed_request(text: str | None, songs: str | None = None, artists: str | None = None) -> TypedRequest:
    return TypedRequest(text, _split(songs), _split(artists))


def framed(notes: Notes, lines: list[str], found: int) -> list[str]:
    """A list's lines, with how the request was read above them and any remarks below."""
    above = [f"{escape(line, NOTE_LIMIT)}\n" for line in [understood_as(notes)] if line]
    below = " ".join(escape(remark, NOTE_LIMIT) for remark in remarks(notes, found))
    return [*above, *lines, *([f"\n{below}"] if below else [])]


def _split(names: str | None) -> list[str]:
    return [name.strip() for name in (names or "").split(SEPARATOR) if name.strip()]


@completing
async def _complete_words(_app: App, _ctx: RequestContext, text: str) -> Offers:
    """What was typed comes first, so that Enter keeps it."""
    offered = dict.fromkeys([text.strip(), *suggestions(text)])
    return [(each, each) for each in offered if each]


async def _songs(app: App, ctx: RequestContext, text: str) -> Offers:
    return song_offers(await search.search(app, ctx, text, 15))


async def _artists(app: App, ctx: RequestContext, text: str) -> Offers:
    return [(artist, artist) for artist in await search.artists(app, ctx, text, 10)]


def _last_of(offer: Callable[[App, RequestContext, str], Awaitable[Offers]]) -> Any:
    """An autocomplete for the last name of several, which keeps those before it."""

    @completing
    async def complete(app: App, ctx: RequestContext, text: str) -> Offers:
        earlier, separator, last = text.rpartition(SEPARATOR)
        start = f"{earlier}{separator} " if separator else ""
        return [(start + label, start + value) for label, value in await offer(app, ctx, last.strip())]

    return complete


complete_artists = _last_of(_artists)
