"""Connecting to the music services."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from importlib.metadata import version

from yarl import URL

from bot.app import App
from bot.db import state
from bot.integrations import deezer, labs, lastfm, listenbrainz, reccobeats
from bot.integrations.deezer import Deezer
from bot.integrations.gate import Guard, StoredGate
from bot.integrations.gate import ServiceUnavailable as ServiceUnavailable
from bot.integrations.http import Http
from bot.integrations.labs import Labs
from bot.integrations.lastfm import LastFm
from bot.integrations.listenbrainz import ListenBrainz
from bot.integrations.reccobeats import ReccoBeats
from bot.integrations.settings import ServiceSettings

ENDPOINTS = (
    *(deezer.SEARCH, deezer.ARTISTS, deezer.PLAYLISTS, deezer.ALBUMS),
    *(labs.RECORDINGS, labs.SPOTIFY_IDS, labs.SIMILAR_SONGS, labs.SIMILAR_ARTISTS),
    *(lastfm.HISTORY, lastfm.GENRES, lastfm.SIMILAR),
    *(listenbrainz.HISTORY, listenbrainz.FACTS, listenbrainz.LISTENERS, listenbrainz.TAGGED),
    *(reccobeats.FEATURES, reccobeats.TRACKS, reccobeats.ARTISTS),
)
PATIENCE = timedelta(minutes=2)
BOT_PROFILE = "bot profile"  # names the stored address of the bot's Discord profile


@dataclass(frozen=True)
class Clients:
    lastfm: LastFm
    listenbrainz: ListenBrainz
    labs: Labs
    reccobeats: ReccoBeats
    deezer: Deezer


@asynccontextmanager
async def connect(
    app: App, *, urgent: bool = False, guard: Guard | None = None, ignore_faults: bool = False
) -> AsyncIterator[Clients]:
    """Calls are `urgent` when someone is waiting for them. They then go before any others.

    With `ignore_faults`, an endpoint is called even during the back-off after a failure. A rate limit still holds.
    """
    import aiohttp  # slow to import, and most commands call no service

    settings = ServiceSettings.load()
    async with aiohttp.ClientSession(
        headers={"User-Agent": f"Auxcord/{version('auxcord')} ( {await contact(app, settings) or 'self-hosted'} )"},
        timeout=aiohttp.ClientTimeout(total=settings.service_timeout_s),
        cookie_jar=aiohttp.DummyCookieJar(),
    ) as session:
        http = Http(
            session, StoredGate(app, settings.service_pace, urgent=urgent, guard=guard, ignore_faults=ignore_faults)
        )
        yield Clients(
            LastFm(http, settings),
            ListenBrainz(http, settings),
            Labs(http, settings),
            ReccoBeats(http, settings),
            Deezer(http, settings),
        )


async def contact(app: App, settings: ServiceSettings) -> str | None:
    """Where a service can reach the operator. ListenBrainz may block a client whose User-Agent names nowhere."""
    if settings.service_contact:
        return settings.service_contact
    if app.settings.public_url:
        return str(URL(str(app.settings.public_url)).with_user(None).with_query(None))
    async with app.db.read() as conn:
        profile: str | None = await state.get(conn, BOT_PROFILE)
    return profile


async def note_bot_user(app: App, user: int) -> None:
    """The bot's Discord profile is the contact of an installation that has no other."""
    async with app.db.write() as conn:
        await state.put(conn, BOT_PROFILE, f"https://discord.com/users/{user}")


async def wait_out(app: App, refusals: Iterable[ServiceUnavailable]) -> bool:
    """Sleep until the first of these rate limits ends, if that is soon. Returns whether it did."""
    waits = [refusal.until - app.clock() for refusal in refusals if refusal.limited]
    if not waits or min(waits) > PATIENCE:
        return False
    await asyncio.sleep(min(waits).total_seconds())
    return True
