"""Calls to Spotify as the house account. A limit is stored and reported at once, never slept on."""

import asyncio
import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Self, TypeVar

from bot.app import App
from bot.errors import UserError
from bot.integrations import spotify
from bot.integrations import sql as integrations_sql
from bot.integrations.spotify import Accounts, Api, SpotifySettings, Tokens
from bot.playlists.house import account as accounts
from bot.playlists.house.account import Account
from bot.playlists.sql import spotify_playlists

log = logging.getLogger(__name__)

Result = TypeVar("Result")

OUTAGE_PAUSE = timedelta(minutes=1)
REFUSAL_PAUSE = timedelta(hours=1)
CALLS_A_DAY = 300  # for one member: about 600 have been seen to lock a whole app out for a day
NOT_SET_UP = "Spotify is not set up on this bot."
NEEDS_OPERATOR = "Whoever runs this bot has to renew its Spotify access."


class QuotaGroup(StrEnum):
    """What a block applies to. Spotify has one rate limit for the app, and a quota for each group of endpoints."""

    ALL = "spotify"
    SEARCH = "spotify search"
    PLAYLISTS = "spotify playlists"


class SpotifyUnavailable(UserError):
    """Spotify cannot be used now. `until` is when to try again, if that is known."""

    def __init__(self, reason: str, until: datetime | None = None) -> None:
        super().__init__(reason)
        self.until = until


class NotSetUp(SpotifyUnavailable):
    """Nobody has signed in, and perhaps nobody ever will."""


class Unanswered(SpotifyUnavailable):
    """The request was sent, and may have taken effect or may yet."""


class Rejected(SpotifyUnavailable):
    """Spotify found fault with the request itself, so sending it again is no use."""


class House:
    def __init__(
        self, app: App, settings: SpotifySettings, account: Account, tokens: Tokens, member: int | None
    ) -> None:
        self.account = account
        self._app, self._settings, self._tokens, self._member = app, settings, tokens, member
        self._api = Api(settings, tokens.access)

    @classmethod
    async def open(cls, app: App, member: int | None = None) -> Self:
        """Raises `Unavailable` if playlists cannot be written now. Calls count against `member`'s share."""
        settings, account = SpotifySettings.load(), await accounts.load(app)
        if not settings.configured or account is None:
            raise NotSetUp(NOT_SET_UP)
        tokens = accounts.unseal(app, settings, account)
        if tokens is None or (account.refused_at and app.clock() < account.refused_at + REFUSAL_PAUSE):
            raise SpotifyUnavailable(NEEDS_OPERATOR)
        await check_blocks(app, QuotaGroup.PLAYLISTS)
        if member is not None:
            async with app.db.read() as conn:
                calls, until = await spotify_playlists.usage(conn, member, app.clock())
            if calls >= CALLS_A_DAY:
                raise SpotifyUnavailable("You have used your share of the bot's Spotify quota for today.", until)
        return cls(app, settings, account, tokens, member)

    async def call(self, request: Callable[[Api], Result], group: QuotaGroup = QuotaGroup.PLAYLISTS) -> Result:
        """Raises `Unavailable`, or `spotify.Missing` for a playlist."""
        await check_blocks(self._app, group)
        if self._member is not None:
            async with self._app.db.write() as conn:
                await spotify_playlists.count_call(conn, self._member, self._app.clock())
        try:
            result = await self._with_a_good_token(request)
        except spotify.Missing:
            raise
        except spotify.SpotifyError as fault:
            log.warning("A call to Spotify failed: %s", fault)
            raise await self._note(fault, group) from None
        if self.account.refusal:
            told = tuple(trouble for trouble in self.account.told if trouble != "refused")
            await self._change(refusal=None, refused_at=None, told=told)
        return result

    async def _with_a_good_token(self, request: Callable[[Api], Result]) -> Result:
        if self._app.clock() < self.account.renew_at:
            try:
                return await asyncio.to_thread(request, self._api)
            except spotify.TokenStale:
                pass  # a 401 changes nothing, so this request may be sent again
        self._tokens = await asyncio.to_thread(Accounts(self._settings).renew, self._tokens.refresh)
        self._api = Api(self._settings, self._tokens.access)
        await self._change(
            sealed=accounts.seal(self._app, self._settings, self._tokens),
            renew_at=accounts.renewal_time(self._tokens, self._app.clock()),
        )
        return await asyncio.to_thread(request, self._api)

    async def _note(self, fault: spotify.SpotifyError, group: QuotaGroup) -> SpotifyUnavailable:
        now = self._app.clock()
        match fault:
            case spotify.Throttled():
                await block(self._app, group if fault.quota else QuotaGroup.ALL, fault.wait, fault)
                return _blocked(now, now + fault.wait)
            case spotify.NoAnswer():
                await block(self._app, QuotaGroup.ALL, OUTAGE_PAUSE, fault)
                return Unanswered("Spotify is not answering.", now + OUTAGE_PAUSE)
            case spotify.GrantDead():
                await self._change(sealed=None)
            case spotify.NotAllowed() | spotify.TokenStale():
                await self._change(refusal=str(fault), refused_at=now)
            case _:
                return Rejected("Spotify rejected the request.")
        return SpotifyUnavailable(NEEDS_OPERATOR)

    async def _change(self, **values: object) -> None:
        self.account = await accounts.change(self._app, self.account, **values)


async def is_set_up(app: App) -> bool:
    return SpotifySettings.load().configured and await accounts.load(app) is not None


async def block(app: App, group: QuotaGroup, wait: timedelta, fault: spotify.SpotifyError) -> None:
    async with app.db.write() as conn:
        await integrations_sql.block(conn, group, app.clock() + wait, str(fault))


async def check_blocks(app: App, group: QuotaGroup) -> None:
    now = app.clock()
    async with app.db.read() as conn:
        blocks = [(await integrations_sql.get(conn, name)).blocked(now) for name in {QuotaGroup.ALL, group}]
    if until := max(filter(None, blocks), default=None):
        raise _blocked(now, until)


def _blocked(now: datetime, until: datetime) -> SpotifyUnavailable:
    minutes = round((until - now).total_seconds() / 60)
    wait = "a minute" if minutes < 2 else f"{minutes} minutes" if minutes < 120 else f"{round(minutes / 60)} hours"
    return SpotifyUnavailable(f"Spotify cannot be used for about {wait}.", until)
