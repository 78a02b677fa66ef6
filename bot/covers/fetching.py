"""Getting covers for pictures: from the cache, the Cover Art Archive or Deezer.

Spotify's are never fetched, since a collage would alter them and could not link back.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from bot.app import App
from bot.catalog import names, world
from bot.catalog.sql.albums import Album
from bot.catalog.sql.songs import Song
from bot.catalog.world.fetcher import Erased, Fetcher, erasures_so_far
from bot.covers import addresses, cache
from bot.integrations.settings import ServiceSettings

if TYPE_CHECKING:
    from aiohttp import ClientSession

PICTURE_WAIT_S, CARD_WAIT_S = 4, 1
LATE_WAIT_S, FINISH_EVERY_S = 60, 1
AT_ONCE = 12
MOST_BYTES = 2_000_000
MOST_REDIRECTS = 3
NO_COVER = (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


@dataclass(frozen=True)
class Covers:
    pictures: list[bytes]  # a JPEG for each album, or empty
    pending: int = 0  # how many more a later try may bring


async def of_albums(app: App, albums: Sequence[Album]) -> Covers:
    """Whatever arrives within `PICTURE_WAIT_S`, the first albums first. The rest is left to `finish`."""
    wanted = {cache_key(album): album for album in albums}
    found = await asyncio.to_thread(cache.read, app.settings.data_dir, wanted)
    if len(found) == len(wanted) or app.settings.offline:
        return Covers([found.get(cache_key(album), cache.MISSING) for album in albums])
    async with world.fetching(app, PICTURE_WAIT_S) as fetcher:
        found |= await _fetch(fetcher, _without(wanted, found), PICTURE_WAIT_S)
    if late := _without(wanted, found):
        app.late_covers.append(partial(_fetch_late, app, late, fetcher.erasures))
    return Covers([found.get(cache_key(album), cache.MISSING) for album in albums], len(late))


async def finish(app: App) -> None:
    """Fetch the covers that came too late for their pictures, so that the next picture has them."""
    while app.late_covers:
        await app.late_covers.popleft()()


async def address_of(app: App, song: Song) -> str | None:
    """For a card about one song. Deezer is asked, briefly, only if no cover is known."""
    if known := addresses.beside([song]):
        return known
    async with world.fetching(app, CARD_WAIT_S) as fetcher:
        found = await world.cover(fetcher, song.artist, song.album or song.title)
    return found if found and addresses.is_trusted(found, ServiceSettings.load()) else None


def cache_key(album: Album) -> int:
    """It holds the reference, so that one from a member's file is never stored as everyone's cover of that album."""
    return names.digest(f"{album.key} {album.cover if addresses.ARCHIVE.fullmatch(album.cover or '') else ''}")


def _without(albums: dict[int, Album], found: dict[int, bytes]) -> dict[int, Album]:
    return {key: album for key, album in albums.items() if key not in found}


async def _fetch_late(app: App, albums: dict[int, Album], erasures: int) -> None:
    """Gives way to requests. It stops at an erasure, since the albums may be those that were erased."""
    cached = await asyncio.to_thread(cache.read, app.settings.data_dir, albums)
    try:
        async with world.fetching(app, None) as fetcher:
            if fetcher.erasures == erasures:
                await _fetch(fetcher, _without(albums, cached), LATE_WAIT_S)
    except* Erased:
        pass


async def _fetch(fetcher: Fetcher, albums: dict[int, Album], seconds: float) -> dict[int, bytes]:
    """Leaves out those that failed or came late, so that they are tried again."""
    import aiohttp  # slow to import, and most commands call no service

    app, settings = fetcher.app, ServiceSettings.load()
    turns, found = asyncio.Semaphore(AT_ONCE), dict[int, bytes]()

    async def fetch(key: int, album: Album) -> None:
        with suppress(aiohttp.ClientError):
            async with turns:
                cover = await _download(session, addresses.in_archive(album.cover), settings)
                if not cover:
                    address = await world.cover(fetcher, album.artist, album.title)
                    if address is None and (fetcher.down or fetcher.slow):
                        return
                    cover = await _download(session, address, settings)
                found[key] = cover

    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds), asyncio.TaskGroup() as tasks:
                for key, album in albums.items():
                    tasks.create_task(fetch(key, album))
    await asyncio.to_thread(cache.write, app.settings.data_dir, found, settings.cover_cache_mb * 1_000_000)
    async with app.db.read() as conn:
        erased_meanwhile = await erasures_so_far(conn) != fetcher.erasures
    if erased_meanwhile:
        await asyncio.to_thread(cache.clear, app.settings.data_dir)
    return found


async def _download(session: "ClientSession", address: str | None, settings: ServiceSettings) -> bytes:
    """The cover as it is stored, or `MISSING`. A fault that may pass raises. Every redirect must be trusted too."""
    for _ in range(1 + MOST_REDIRECTS):
        if address is None or not addresses.is_trusted(address, settings):
            break
        async with session.get(address, allow_redirects=False) as reply:
            if "Location" in reply.headers:
                try:
                    address = urljoin(address, reply.headers["Location"])
                except ValueError:
                    break
                continue
            if reply.status in NO_COVER:
                break
            reply.raise_for_status()
            body = bytearray()
            async for chunk in reply.content.iter_any():
                body += chunk
                if len(body) > MOST_BYTES:
                    return cache.MISSING
        return await asyncio.to_thread(cache.shrunk, bytes(body))
    return cache.MISSING
