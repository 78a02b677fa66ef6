"""What a member is playing, from any source."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from bot.app import App
from bot.clock import to_ms
from bot.db.database import Connection
from bot.history.accounts.linking import service_name
from bot.history.players import inbox
from bot.history.players.announcements import UNKNOWN_LENGTH_MS
from bot.history.presence.recorder import current_play
from bot.history.presence.tracker import JITTER
from bot.history.sources import Source
from bot.history.sql import links
from bot.history.sql.links import Link
from bot.history.text import clean
from bot.integrations.clients import Clients, ServiceUnavailable, connect
from bot.members.sql import members

ACCOUNT_PATIENCE_S = 2
CLOCK_ERROR_MS = 30_000  # between a player's clock, which dates its listens, and ours


@dataclass(frozen=True)
class NowPlaying:
    """The song in the source's own words, which belong to the member."""

    source: str  # the name of a player, a client or a service
    artist: str  # empty for a local file
    title: str
    album: str
    spotify_id: str | None
    duration_ms: int | None
    since_ms: int  # a stored play of the song that ends after this is the one under way
    position_ms: int | None = None
    cover: str | None = None


async def now_playing(app: App, member: int, *, ask_accounts: bool = True) -> NowPlaying | None:
    """From the member's Discord status, or else their players, or else their Last.fm or ListenBrainz account.

    None while they are not being recorded. The accounts are asked only if nothing else is playing, for at most
    `ACCOUNT_PATIENCE_S`.
    """
    async with app.db.read() as conn:
        if playing := await _shown(app, conn, member):
            return playing
        if not await members.is_recorded(conn, member):
            return None
        if playing := await _announced(app, conn, member):
            return playing
        readable = [link for link in await links.of(conn, member) if not link.fault] if ask_accounts else []
    if not readable:
        return None
    async with connect(app, urgent=True) as clients:
        found = await asyncio.gather(*(_on_account(app, clients, link) for link in readable))
    return next(filter(None, found), None)


async def _shown(app: App, conn: Connection, member: int) -> NowPlaying | None:
    now = app.clock()
    if (play := await current_play(conn, member, now)) is None:
        return None
    song = play.status
    described = song.artist, song.title, song.album, song.spotify_id, song.length
    # `ref` is when the play first started. The one before it ended by then, or a moment later by our clock.
    return NowPlaying(song.player, *described, play.ref + play.skew + JITTER, play.position(to_ms(now)), song.cover)


async def _announced(app: App, conn: Connection, member: int) -> NowPlaying | None:
    now_ms, announced = to_ms(app.clock()), await inbox.announced(conn, {member})
    playing = [(client, state) for (_, client), state in announced.items() if state.is_playing(now_ms)]
    if not playing:
        return None
    client, state = max(playing, key=lambda each: each[1].latest_ms)
    song = state.song
    described = song.artist, song.title, song.album, song.spotify_id, song.duration_ms
    position = now_ms - state.first_ms if state.latest_ms == state.first_ms else None  # it may have been paused
    return NowPlaying(client, *described, state.first_ms - CLOCK_ERROR_MS, position)


async def _on_account(app: App, clients: Clients, link: Link) -> NowPlaying | None:
    service = clients.lastfm if link.source == Source.LASTFM else clients.listenbrainz
    with suppress(TimeoutError, ServiceUnavailable):
        async with asyncio.timeout(ACCOUNT_PATIENCE_S):
            track = await service.playing(link.account)
        if track and track.named:
            earliest_start = to_ms(app.clock()) - (track.duration_ms or UNKNOWN_LENGTH_MS)
            names = clean(track.artist), clean(track.title), clean(track.album)
            return NowPlaying(service_name(link.source), *names, track.spotify_id, track.duration_ms, earliest_start)
    return None
