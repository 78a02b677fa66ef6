"""Writing a playlist so that neither a timeout nor a crash can double it or its tracks.

A creation is noted before it is sent, and one whose answer was lost is looked for by its mark before another is sent.
Every write starts by replacing all the tracks. After an unanswered request, nobody touches the playlist for a while.
"""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from bot.app import App
from bot.integrations import spotify
from bot.integrations.spotify import ITEMS_A_WRITE, Api
from bot.playlists.house.calls import House, Rejected, Result, SpotifyUnavailable, Unanswered
from bot.playlists.sql import spotify_playlists
from bot.playlists.sql.spotify_playlists import Remote

SETTLE = timedelta(minutes=2)  # well over the longest that a call may take
SWEEP_RETRY = timedelta(minutes=15)
EMPTIED = "Emptied playlist"


class Writer:
    """Holds a lease on one Spotify playlist, which it renews by moving `busy_until` forward."""

    def __init__(self, app: App, house: House, remote: Remote) -> None:
        self.remote = remote
        self._app, self._house = app, house

    async def find(self) -> str | None:
        """The playlist's id, if it exists."""
        if self.remote.account and not self.remote.spotify_id:
            await self.note(spotify_id=await self.call(partial(Api.described_with, mark=self.remote.mark)))
        return self.remote.spotify_id

    async def create(self, name: str) -> str:
        await self.note(account=self._house.account.id)
        try:
            created = await self.call(partial(Api.create, name=name, description=_description(self.remote)))
        except SpotifyUnavailable as fault:
            if not isinstance(fault, Unanswered):
                await self.note(account=None)  # certainly not created, so there is nothing to look for
            raise
        await self.note(spotify_id=created)
        return created

    async def call(self, request: Callable[[Api], Result]) -> Result:
        await self.note(busy_until=self._app.clock() + SETTLE)
        return await self._house.call(request)

    async def note(self, **values: Any) -> None:
        async with self._app.db.write() as conn:
            stored = await spotify_playlists.swap(conn, self.remote, replace(self.remote, **values))
        if stored is None:
            raise _busy(self._app, None)
        self.remote = stored

    async def release(self, busy_until: datetime | None) -> None:
        with suppress(SpotifyUnavailable):
            await self.note(busy_until=busy_until)


async def write(app: App, house: House, mark: str, name: str, tracks: Sequence[str], *, rename: bool = False) -> str:
    """The playlist's id. Raises `Unavailable`, or `spotify.Missing` if it is gone or another account's."""
    async with _writing(app, house, mark) as writer:
        playlist = await writer.find()
        if playlist is None:
            playlist = await writer.create(name)
        elif rename:
            description = _description(writer.remote)
            await writer.call(partial(Api.describe, playlist=playlist, name=name, description=description))
        await writer.call(partial(Api.replace, playlist=playlist, tracks=tracks[:ITEMS_A_WRITE]))
        for start in range(ITEMS_A_WRITE, len(tracks), ITEMS_A_WRITE):
            await writer.call(partial(Api.append, playlist=playlist, tracks=tracks[start : start + ITEMS_A_WRITE]))
        return playlist


async def sweep(app: App) -> int:
    """Empty the Spotify playlists that have no owner, such as an erased member's. Returns how many are left to do."""
    async with app.db.read() as conn:
        abandoned = await spotify_playlists.abandoned(conn)
    waiting = len(abandoned)
    for remote in abandoned:
        with suppress(SpotifyUnavailable):
            await _discard(app, remote)
            waiting -= 1
    return waiting


async def _discard(app: App, remote: Remote) -> None:
    if remote == Remote(remote.mark):  # it was never created on Spotify
        await _forget(app, remote)
        return
    house = await House.open(app)
    if remote.account not in (None, house.account.id):
        raise SpotifyUnavailable("Only the account that made it can empty it.")
    async with _writing(app, house, remote.mark, pause=SWEEP_RETRY) as writer:
        with suppress(spotify.Missing):
            if playlist := await writer.find():
                await writer.call(partial(Api.replace, playlist=playlist, tracks=[]))
                # A member may have chosen the name.
                await writer.call(partial(Api.describe, playlist=playlist, name=EMPTIED, description=EMPTIED))
        await _forget(app, writer.remote)


async def _forget(app: App, remote: Remote) -> None:
    async with app.db.write() as conn:
        if await spotify_playlists.get(conn, remote.mark) == remote:
            await spotify_playlists.remove(conn, remote.mark)


@asynccontextmanager
async def _writing(app: App, house: House, mark: str, pause: timedelta = SETTLE) -> AsyncIterator[Writer]:
    async with app.db.read() as conn:
        remote = await spotify_playlists.get(conn, mark)
    if remote is None or (remote.busy_until and remote.busy_until > app.clock()):
        raise _busy(app, remote)
    if remote.account not in (None, house.account.id):
        raise spotify.Missing
    writer = Writer(app, house, remote)
    await writer.note(busy_until=app.clock() + SETTLE)
    try:
        yield writer
    except (SpotifyUnavailable, spotify.Missing) as fault:
        await writer.release(app.clock() + pause if isinstance(fault, Unanswered | Rejected) else None)
        raise
    await writer.release(None)


def _busy(app: App, remote: Remote | None) -> SpotifyUnavailable:
    until = remote.busy_until if remote else app.clock() + SETTLE
    return SpotifyUnavailable("An earlier request for this playlist is still under way.", until)


def _description(remote: Remote) -> str:
    return f"Made by Auxcord. {remote.mark}"
