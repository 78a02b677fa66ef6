"""Signing the house account in and out."""

import asyncio
import secrets
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from bot.app import App
from bot.errors import UserError
from bot.integrations import spotify
from bot.integrations.spotify import Accounts, Api, SpotifySettings
from bot.playlists.house import account as accounts
from bot.playlists.house.account import Account
from bot.playlists.house.calls import QuotaGroup, block, check_blocks

LOOPBACK = ("127.0.0.1", "::1")


@dataclass(frozen=True)
class Attempt:
    consent_url: str
    redirect_uri: str
    state: str

    def answered_by(self, address: str) -> bool:
        """Whether Spotify sent the browser to `address` for this very attempt."""
        return secrets.compare_digest(_query(address).get("state", "").encode(), self.state.encode())


def begin() -> Attempt:
    settings = SpotifySettings.load()
    if not settings.configured:
        raise UserError(
            "Create an app at https://developer.spotify.com/dashboard with the redirect URI "
            f"{settings.spotify_redirect_uri}, then set AUXCORD_SPOTIFY_CLIENT_ID and AUXCORD_SPOTIFY_CLIENT_SECRET."
        )
    redirect = urlsplit(settings.spotify_redirect_uri)
    if redirect.scheme != "https" and (redirect.scheme != "http" or redirect.hostname not in LOOPBACK):
        raise UserError("Spotify wants AUXCORD_SPOTIFY_REDIRECT_URI to use https, or http://127.0.0.1 (not localhost).")
    state = secrets.token_urlsafe(24)
    return Attempt(Accounts(settings).consent_url(state), settings.spotify_redirect_uri, state)


async def finish(app: App, attempt: Attempt, address: str) -> Account:
    """`address` is where Spotify sent the browser. An earlier sign-in stays unless this one works."""
    query, settings = _query(address), SpotifySettings.load()
    if not query.keys() & {"code", "error"}:
        raise UserError(f"That is not the address to paste. The right one starts with {attempt.redirect_uri}?code=")
    if not attempt.answered_by(address):
        raise UserError("That address belongs to another sign-in attempt, so it was not used. Run the command again.")
    if "error" in query:
        raise UserError("Access was not granted on Spotify's page, so nothing has changed.")
    await check_blocks(app, QuotaGroup.ALL)
    try:
        tokens = await asyncio.to_thread(Accounts(settings).redeem, query["code"])
        # Spotify hands out tokens even for an account that it will then refuse to serve.
        account_id, name = await asyncio.to_thread(Api(settings, tokens.access).me)
    except spotify.SpotifyError as fault:
        if isinstance(fault, spotify.Throttled) and not fault.quota:
            await block(app, QuotaGroup.ALL, fault.wait, fault)
        raise UserError(f"Spotify did not complete the sign-in: {fault}.") from None
    now = app.clock()
    account = Account(account_id, name, now, accounts.seal(app, settings, tokens), accounts.renewal_time(tokens, now))
    await accounts.save(app, account)
    return account


async def sign_out(app: App) -> None:
    if await accounts.load(app) is None:
        raise UserError("No Spotify account is signed in.")
    await accounts.save(app, None)
    await app.db.scrub()


def _query(address: str) -> dict[str, str]:
    return dict(parse_qsl(address.strip(" \t\r\n'\"<>").partition("?")[2].partition("#")[0]))
