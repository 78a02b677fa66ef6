"""New albums, EPs and singles by the artists whom a member or a server plays."""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from bot.app import App
from bot.catalog import world
from bot.catalog.sql import songs
from bot.catalog.world import calls, chains
from bot.catalog.world.chains import ArtistName
from bot.clock import EPOCH
from bot.errors import BRING_HISTORY, UserError
from bot.integrations.music import ListedAlbum
from bot.integrations.song_links import song_url
from bot.members.context import RequestContext
from bot.members.sql import favourites, opinions
from bot.stats.sql import by_member
from recommender.names import artist_key, edition_key

DEFAULT_DAYS, MOST_DAYS = 30, 365
ARTISTS = 60
ARTISTS_AT_ONCE = 10  # so that the most played are complete if time runs out
LONGEST_SEARCH = 80  # characters of each name in a link
LATELY = timedelta(days=365)
SINGLE, COMPILATION = "single", "compile"


@dataclass(frozen=True)
class Release:
    artist: str
    title: str
    kind: str  # "album", "ep" or "single"
    released: date
    url: str
    cover: str | None  # an address
    listeners: list[int]  # who play the artist, the most first


@dataclass(frozen=True)
class Releases:
    releases: list[Release]  # albums and EPs before singles, then the newest first
    until: date
    days: int
    artists: int  # how many there were to check
    checked: int
    silent: frozenset[str]  # the services that failed or were too slow


class _Followed(NamedTuple):
    name: ArtistName
    listeners: list[int]


async def recent(app: App, ctx: RequestContext, days: int = DEFAULT_DAYS, *, everyone: bool = False) -> Releases:
    """What the member's artists, or the whole audience's, have released in the last `days`."""
    today = app.clock().astimezone(ctx.zone).date()
    async with world.fetching(app, world.DISCOVER_S) as fetcher:
        found = await listed(fetcher, ctx, ctx.audience if everyone else [ctx.id], today, days, ARTISTS)
    if not found.artists:
        raise UserError("There are no artists to follow yet. Play a few songs, or name your favourites.", BRING_HISTORY)
    if not found.checked and app.settings.offline:
        raise UserError("This Auxcord is set to look nothing up, so it cannot check for new releases.")
    if not found.checked:
        raise UserError("Deezer, which lists the releases, did not answer. Try again in a minute.")
    return found


async def listed(
    fetcher: world.Fetcher, ctx: RequestContext, members: Collection[int], until: date, days: int, most_artists: int
) -> Releases:
    """The releases of the `days` that end with `until`, by the members' favourite and most played artists."""
    followed = (await _followed(fetcher.app, ctx, members, most_artists))[:most_artists]
    albums: dict[ArtistName, tuple[ListedAlbum, ...]] = {}
    for start in range(0, len(followed), ARTISTS_AT_ONCE):
        ids = await chains.deezer_artists(fetcher, [each.name for each in followed[start : start + ARTISTS_AT_ONCE]])
        albums |= await chains.by_id(fetcher, calls.ARTIST_ALBUMS, ids)
    found: dict[tuple[str, date, str | None], Release] = {}  # a collaboration is listed under each of its artists
    for artist, listeners in followed:
        for album, day in _first_editions(artist.name, albums.get(artist, ())):
            if 0 <= (until - day).days < days:
                url = song_url(ctx.service, artist.name[:LONGEST_SEARCH], album.title[:LONGEST_SEARCH], None)
                release = Release(artist.name, album.title, album.kind or "album", day, url, album.cover, listeners)
                found.setdefault((album.title, day, album.cover), release)
    ordered = sorted(found.values(), key=lambda each: (each.kind == SINGLE, until - each.released))
    return Releases(ordered, until, days, len(followed), len(albums), frozenset(fetcher.down | fetcher.slow))


def _first_editions(artist: str, newest_first: Sequence[ListedAlbum]) -> Iterator[tuple[ListedAlbum, date]]:
    """Without compilations, and without remasters and other editions of an earlier release."""
    seen = set()
    for album in reversed(newest_first):
        key = edition_key(artist, album.title), album.kind == SINGLE
        if album.released and album.kind != COMPILATION and key not in seen:
            seen.add(key)
            yield album, album.released


async def _followed(app: App, ctx: RequestContext, members: Collection[int], enough: int) -> list[_Followed]:
    """Named favourites, then the past year's most played artists and, if they are too few, those of all time."""
    now = app.clock()
    async with app.db.read() as conn:
        lately = await by_member.songs_between(conn, members, ctx.guild, now - LATELY, now + timedelta(days=1))
        ranked = await asyncio.to_thread(_ranked, lately)
        if ranked.height < enough:
            earlier = await by_member.songs_between(conn, members, ctx.guild, EPOCH, now - LATELY)
            ranked = pl.concat([ranked, await asyncio.to_thread(_ranked, earlier)])
        ranked = ranked.unique("artist", keep="first", maintain_order=True).head(enough)
        named = await favourites.songs_of(conn, members) if len(members) == 1 else {}
        blocked = set(map(artist_key, (await opinions.of(conn, members)).blocked_artists)) if named else set()
        known = await songs.get(conn, [*named, *ranked["song"]], ctx)
    followed = {artist_key(name): _Followed(ArtistName(name), []) for name in named.values()}
    followed = {key: each for key, each in followed.items() if key not in blocked}
    for song, listeners in ranked.select("song", "member").rows():
        followed[artist_key(known[song].artist)] = _Followed(
            ArtistName(known[song].artist, known[song].title), listeners
        )
    return list(followed.values())


def _ranked(played: pl.DataFrame) -> pl.DataFrame:
    """artist, their most played song, and their listeners. A member weighs as the square root of their plays."""
    return (
        played.filter(pl.col("position") == 0)
        .sort("plays", descending=True, maintain_order=True)
        .group_by("artist", "member", maintain_order=True)
        .agg(pl.col("song").first(), pl.col("plays").sum())
        .sort("plays", descending=True, maintain_order=True)
        .group_by("artist", maintain_order=True)
        .agg(pl.col("song").first(), "member", weight=pl.col("plays").sqrt().sum())
        .sort("weight", descending=True, maintain_order=True)
    )
