"""What the collage and the recap picture show, covers included."""

from dataclasses import dataclass

from bot.app import App
from bot.catalog.sql.albums import Album
from bot.covers import fetching
from bot.stats.listening import Top
from bot.stats.recaps import Recap

SMALLEST_GRID, LARGEST_GRID = 3, 10


@dataclass(frozen=True)
class Tiles:
    albums: list[tuple[Album, int, bytes]]  # with plays, and a cover that may be empty
    pending: int  # covers that a later try may bring


@dataclass(frozen=True)
class Collage:
    title: str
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
