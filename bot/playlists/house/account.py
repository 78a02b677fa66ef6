"""The stored sign-in. Its tokens are encrypted with a key that is not in the database.

cryptography is imported where it is used, so that a bot with no Spotify account does not hold it in memory.
"""

import base64
import hashlib
import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from bot.app import App
from bot.db import state
from bot.db.database import Connection
from bot.integrations.spotify import SpotifySettings, Tokens

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

STATE_NAME = "spotify account"
KEY_FILE = "spotify.key"
SIGN_IN_LASTS = timedelta(days=180)  # no six months are shorter


@dataclass(frozen=True)
class Account:
    id: str
    name: str
    signed_in_at: datetime
    sealed: str | None = field(repr=False)  # the encrypted tokens, until Spotify declares them dead
    renew_at: datetime
    refusal: str | None = None  # what the operator must do, while Spotify will not serve the account
    refused_at: datetime | None = None
    told: tuple[str, ...] = ()  # the troubles that the operator has been told of

    @property
    def expires_at(self) -> datetime:
        return self.signed_in_at + SIGN_IN_LASTS


async def load(app: App) -> Account | None:
    async with app.db.read() as conn:
        return await _get(conn)


async def save(app: App, account: Account | None) -> None:
    async with app.db.write() as conn:
        await state.put(conn, STATE_NAME, msgspec.to_builtins(account))


async def change(app: App, account: Account, **values: Any) -> Account:
    """Leaves the database alone if the operator has signed out, or in again, since `account` was loaded."""
    async with app.db.write() as conn:
        stored = await _get(conn)
        if stored and stored.signed_in_at == account.signed_in_at:
            await state.put(conn, STATE_NAME, msgspec.to_builtins(replace(stored, **values)))
    return replace(account, **values)


def renewal_time(tokens: Tokens, now: datetime) -> datetime:
    return now + timedelta(seconds=tokens.lasts_s * 0.9)


def seal(app: App, settings: SpotifySettings, tokens: Tokens) -> str:
    if not settings.spotify_key and not _key_file(app).exists():
        draft = _key_file(app).with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(32))
        draft.replace(_key_file(app))
    return _cipher(app, settings).encrypt(msgspec.json.encode(tokens)).decode()


def unseal(app: App, settings: SpotifySettings, account: Account) -> Tokens | None:
    """None when the tokens are dead, or the key is lost or another."""
    from cryptography.fernet import InvalidToken

    try:
        return msgspec.json.decode(_cipher(app, settings).decrypt(account.sealed or ""), type=Tokens)
    except (InvalidToken, FileNotFoundError):
        return None


def _cipher(app: App, settings: SpotifySettings) -> "Fernet":
    from cryptography.fernet import Fernet

    secret = settings.spotify_key.get_secret_value() if settings.spotify_key else _key_file(app).read_text()
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(secret.strip().encode()).digest()))


def _key_file(app: App) -> Path:
    return app.settings.data_dir / KEY_FILE


async def _get(conn: Connection) -> Account | None:
    stored = await state.get(conn, STATE_NAME)
    return msgspec.convert(stored, Account) if stored else None
