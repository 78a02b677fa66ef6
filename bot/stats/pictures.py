"""What the collage and the recap picture show, covers included, and the cover on a card."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.app import App
from bot.catalog.sql import artists
from bot.catalog.sql.albums import Album
from bot.covers import addresses, fetching
from bot.members.context import RequestContext
from bot.stats import listening
from bot.stats.listening import Item, Ranked, Top
from bot.stats.periods import ALL_TIME, Period
from bot.stats.recaps import Recap
from bot.stats.sql.scopes import Scope

SMALLEST_GRID, LARGEST_GRID = 3, 10
SONGS_FOR_AN_ARTIST = 5


@dataclass(frozen=True)
class Tiles:
    albums: list[tuple[Album, int, bytes]]  # with plays, and a cover that may be empty
    pending: int  # covers that a later try may bring


@dataclass(frozen=True)
class Collage:
    whose: str
    period: Period
    tiles: Tiles


@dataclass(frozen=True)
class RecapPoster:
    whose: str
    recap: Recap
    tiles: Tiles


async def tiles(app: App, top: Top, most: int | None = None) -> Tiles:
    listed = [(album, plays) for album, plays in top.entries[:most] if isinstance(album, Album)]
    covers = await fetching.of_albums(app, [album for album, _ in listed])
    return Tiles([(*entry, cover) for entry, cover in zip(listed, covers.pictures, strict=True)], covers.pending)


async def poster(app: App, whose: str, recap: Recap) -> RecapPoster:
    return RecapPoster(whose, recap, await tiles(app, recap.albums, 4))


async def card_cover(app: App, ctx: RequestContext, items: Sequence[Item]) -> str | None:
    """The address of the first known cover, or else Deezer's for the first item. An artist has their top songs'."""
    if items and isinstance(items[0], str):
        theirs = Scope(ctx.audience, ctx.guild, artist=artists.key(items[0]))
        async with app.db.read() as conn:
            top = await listening.top_within(conn, ctx, Ranked.SONGS, ALL_TIME, theirs, SONGS_FOR_AN_ARTIST)
        items = [song for song, _ in top.entries]
    songs = [listening.as_song(ctx, item) for item in items if not isinstance(item, str)]
    return (addresses.beside(songs) or await fetching.address_of(app, songs[0])) if songs else None
