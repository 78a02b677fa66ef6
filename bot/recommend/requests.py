"""Turning what a member typed in `for`, `song` and `artist` into a `Request`."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.app import App
from bot.catalog import search, world
from bot.catalog.sql.songs import Song
from bot.errors import NextStep, UserError
from bot.integrations.spotify_links import artist_in, playlist_in, track_in
from bot.members.context import RequestContext
from bot.recommend import naming
from recommender import Request
from recommender.names import artist_key
from recommender.request import MOST_SEEDS

LINK = re.compile(r"(?:https?://|spotify:|open\.spotify\.com/)[^\s,;<>]+")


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
    typed = _with_links_sorted(typed)
    text, named_songs = typed.text or "", typed.songs
    if len(typed.songs) + len(typed.artists) > MOST_SEEDS:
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


def _with_links_sorted(typed: TypedRequest) -> TypedRequest:
    """Move each Spotify link to the songs or the artists, whichever option it was pasted into."""
    links = LINK.findall(" ".join([typed.text or "", *typed.songs, *typed.artists]))
    for link in links:
        if playlist_in(link):
            raise UserError("That link is to a playlist.", NextStep("playlist extend", "finds songs that go with one"))
        if not (track_in(link) or artist_in(link)):
            raise UserError(
                "That link cannot be read. Give a name, or an open.spotify.com link to a song or an artist."
            )
    songs, artists = ([name for name in names if not LINK.search(name)] for names in (typed.songs, typed.artists))
    text = re.sub(rf"(?:\blike\s+)?(?:{LINK.pattern})", "", typed.text or "").strip()
    return TypedRequest(text, [*songs, *filter(track_in, links)], [*artists, *filter(artist_in, links)])


async def _seed(app: App, ctx: RequestContext, fetcher: world.Fetcher, text: str) -> Song | str:
    """The song or, if "artist - title" names an unknown song by a known artist, that artist."""
    try:
        return await naming.song(app, ctx, fetcher, text)
    except (naming.NotFound, search.Ambiguous) as error:
        if isinstance(error, search.Ambiguous) and any(naming.has_every_word(one, text) for one in error.candidates):
            raise
        artist, dash, _ = text.partition(" - ")
        for name in await world.find_artists(fetcher, artist) if dash else ():
            if artist_key(name) == artist_key(artist):
                return name
        raise
