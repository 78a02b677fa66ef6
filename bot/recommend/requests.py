"""Turning what a member typed in `for`, `song` and `artist` into a `Request`."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from bot.app import App
from bot.catalog import world
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.integrations.spotify_links import track_in
from bot.members.context import RequestContext
from bot.recommend import naming
from recommender import Request
from recommender.names import artist_key
from recommender.request import MOST_SEEDS


@dataclass(frozen=True)
class TypedRequest:
    text: str | None = None
    songs: Sequence[str] = ()  # names or Spotify links
    artists: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.text or self.songs or self.artists)


NOTHING = TypedRequest()


@dataclass(frozen=True)
class Interpretation:
    """How a typed request was understood."""

    request: Request
    seeds: tuple[Song, ...] = ()  # the songs of the `song` option
    unknown: tuple[str, ...] = ()  # names that nothing matched
    ignored: bool = False  # the text asked for nothing, as "some music" does


async def interpret(
    app: App, ctx: RequestContext, fetcher: world.Fetcher, typed: TypedRequest | Request
) -> Interpretation:
    """Parse the text, and look the songs and artists up. A stored `Request` stands as it is."""
    if isinstance(typed, Request):
        return Interpretation(typed)
    text, named_songs = (typed.text or "").strip(), list(typed.songs)
    if "spotify" in text and track_in(text):
        text, named_songs = "", [*named_songs, text]
    if len(named_songs) + len(typed.artists) > MOST_SEEDS:
        raise UserError(f"Start from at most {MOST_SEEDS} songs and artists.")
    try:
        request = Request.parse(text)
    except ValueError as error:
        raise UserError(str(error)) from None
    lookups = [_seed(app, ctx, fetcher, name) for name in named_songs]
    lookups += [naming.artist(app, ctx, fetcher, name) for name in typed.artists]
    found = await asyncio.gather(*lookups, return_exceptions=True)  # so that none outlives the fetcher
    if failure := next((each for each in found if isinstance(each, BaseException)), None):
        raise failure
    seeds = tuple(each for each in found if isinstance(each, Song))
    unknown = tuple(name for name, each in zip(named_songs, found, strict=False) if isinstance(each, str))
    artists = [each for each in found if isinstance(each, str)]
    seeded = request.with_seeds([(song.artist, song.title) for song in seeds], artists)
    return Interpretation(seeded, seeds, unknown, ignored=bool(text) and not request)


async def _seed(app: App, ctx: RequestContext, fetcher: world.Fetcher, text: str) -> Song | str:
    """The song or, if "artist - title" names an unknown song by a known artist, that artist."""
    try:
        return await naming.song(app, ctx, fetcher, text)
    except naming.NotFound:
        artist, dash, _ = text.partition(" - ")
        for name in await world.find_artists(fetcher, artist) if dash else ():
            if artist_key(name) == artist_key(artist):
                return name
        raise
