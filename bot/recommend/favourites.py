"""The artists whom a member says that they love. They give picks before any play, and go on counting as taste."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from bot.app import App
from bot.catalog import world
from bot.catalog.sql import artists, visibility
from bot.catalog.world.chains import together
from bot.errors import UserError
from bot.members.context import RequestContext, ensure_member
from bot.members.sql import favourites, members
from bot.recommend import naming, recommending
from bot.recommend.recommending import Recommendations
from bot.stats.sql import by_member
from recommender import Request
from recommender.names import artist_key
from recommender.request import MOST_SEEDS

SONGS_EACH = 3
FIRST_PICKS = 10
ADVENTURE = 7  # of 10: a fan knows their own artists already


@dataclass(frozen=True)
class Chosen:
    artists: list[str]
    unknown: list[str]  # typed names for which no artist or no song was found


async def of(app: App, ctx: RequestContext) -> list[str]:
    async with app.db.read() as conn:
        return list(dict.fromkeys((await favourites.songs_of(conn, [ctx.id])).values()))


async def choose(app: App, ctx: RequestContext, typed: Sequence[str]) -> Chosen:
    """Replace the member's favourites with the artists of these names. If none is found, nothing changes."""
    typed = list(dict.fromkeys(filter(None, map(str.strip, typed))))
    if not 0 < len(typed) <= MOST_SEEDS:
        raise UserError(f"Name from one to {MOST_SEEDS} artists.")
    async with world.fetching(app) as fetcher:
        found = await together(*(_songs_for(app, ctx, fetcher, name) for name in typed))
    songs = {song: artist for each in found if isinstance(each, dict) for song, artist in each.items()}
    if not songs:
        raise next(each for each in found if isinstance(each, UserError))
    await _store(app, ctx, songs)
    unknown = [name for name, each in zip(typed, found, strict=True) if isinstance(each, UserError)]
    return Chosen(list(dict.fromkeys(songs.values())), unknown)


async def clear(app: App, ctx: RequestContext) -> None:
    await _store(app, ctx, {})


async def picks(app: App, ctx: RequestContext, chosen: Chosen) -> Recommendations:
    return await recommending.discover(app, ctx, FIRST_PICKS, ADVENTURE, Request().with_seeds([], chosen.artists))


async def _songs_for(app: App, ctx: RequestContext, fetcher: world.Fetcher, text: str) -> dict[int, str] | UserError:
    """The artist's name by each of their best-known songs: the services', or else those known here."""
    try:
        artist = await naming.artist(app, ctx, fetcher, text)
        own = [
            track for track in await world.top_songs(fetcher, artist) if artist_key(track.artist) == artist_key(artist)
        ]
        songs = await naming.store(app, ctx, own[:SONGS_EACH])
    except UserError as error:
        return error
    songs = songs or await _best_known_here(app, ctx, artists.key(artist))
    return dict.fromkeys(songs, artist) or UserError(f"No song by {artist} was found just now. Try another artist.")


async def _best_known_here(app: App, ctx: RequestContext, artist: int) -> list[int]:
    """The songs that the audience shares most, and then the most popular in the operator's catalogs."""
    async with app.db.read() as conn:
        played = await by_member.songs_by(conn, ctx.audience, ctx.guild, artist)
        listed = await favourites.in_catalog(conn, artist, SONGS_EACH)
    shared = played.group_by("song", maintain_order=True).agg(pl.col("plays").sqrt().sum())
    ranked = shared.sort("plays", descending=True, maintain_order=True)["song"]
    return list(dict.fromkeys([*ranked, *listed]))[:SONGS_EACH]


async def _store(app: App, ctx: RequestContext, songs: dict[int, str]) -> None:
    async with app.db.write() as conn:
        await ensure_member(conn, ctx)
        if await members.get(conn, ctx.id):
            known = await visibility.known_to(conn, ctx.audience, songs)
            await favourites.replace(conn, ctx.id, {song: artist for song, artist in songs.items() if song in known})
