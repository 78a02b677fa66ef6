"""How the house account is doing, for the operator. Nothing here calls Spotify."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.app import App
from bot.clock import date_text, time_text
from bot.integrations import sql as integrations_sql
from bot.integrations.spotify import SpotifySettings
from bot.playlists.house import account as accounts
from bot.playlists.house.account import Account
from bot.playlists.house.calls import QuotaGroup

log = logging.getLogger(__name__)

WARN_AHEAD = timedelta(days=14)
SIGN_IN = "Run `auxcord spotify login`."
MEANWHILE = "Members get links and files instead of playlists."


@dataclass(frozen=True)
class HouseState:
    summary: str
    ok: bool  # nothing needs the operator. Having no Spotify at all is fine
    signed_in: bool = False
    expires_at: datetime | None = None
    blocked_until: datetime | None = None


async def state(app: App) -> HouseState:
    settings, account, now = SpotifySettings.load(), await accounts.load(app), app.clock()
    if not settings.configured:
        needed = "AUXCORD_SPOTIFY_CLIENT_ID and AUXCORD_SPOTIFY_CLIENT_SECRET"
        return HouseState(f"Spotify is not set up: that takes {needed}. {MEANWHILE}", ok=account is None)
    if account is None:
        return HouseState(f"No Spotify account is signed in. {MEANWHILE} {SIGN_IN}", ok=False)

    async with app.db.read() as conn:
        blocks = [await integrations_sql.get(conn, group) for group in QuotaGroup]
    blocked = [(until, block) for block in blocks if (until := block.blocked(now))]
    trouble = _trouble(app, settings, account)
    working = f"Signed in to Spotify as {account.name}, until {date_text(account.expires_at)}."
    sentences = [trouble[1] if trouble else working]
    sentences += [f"No '{each.name}' calls until {time_text(until)}: {each.fault}." for until, each in blocked]
    latest = max((until for until, _ in blocked), default=None)
    return HouseState(" ".join(sentences), trouble is None, account.sealed is not None, account.expires_at, latest)


async def warn_operator(app: App, tell: Callable[[str], Awaitable[None]]) -> None:
    """Log each problem with the sign-in and pass it to `tell`, once for each kind of problem."""
    settings, account = SpotifySettings.load(), await accounts.load(app)
    if not settings.configured or account is None or not (trouble := _trouble(app, settings, account)):
        return
    kind, sentence = trouble
    if kind not in account.told:
        log.warning(sentence)
        await tell(sentence)
        await accounts.change(app, account, told=(*account.told, kind))


def _trouble(app: App, settings: SpotifySettings, account: Account) -> tuple[str, str] | None:
    """The kind of problem and a message for the operator, or None if all is well."""
    if account.sealed is None:
        return "expired", f"The Spotify sign-in has expired or was withdrawn. {MEANWHILE} {SIGN_IN}"
    if accounts.unseal(app, settings, account) is None:
        key = f"{accounts.KEY_FILE} in the data folder, or AUXCORD_SPOTIFY_KEY"
        return "key", f"The key to the Spotify sign-in ({key}) is lost or has changed. {MEANWHILE} {SIGN_IN}"
    if account.refusal:
        return "refused", f"Spotify refuses this bot: {account.refusal}. {MEANWHILE}"
    if app.clock() >= account.expires_at - WARN_AHEAD:
        return "expiring", f"The Spotify sign-in lasts only until {date_text(account.expires_at)}. {SIGN_IN}"
    return None
