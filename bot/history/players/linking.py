"""Giving a member a token for their players, and taking it back."""

from dataclasses import dataclass

from bot.app import App
from bot.errors import NextStep, UserError
from bot.history.sql import players
from bot.history.sql.players import Token
from bot.members.context import RequestContext, ensure_member
from bot.members.sql import members

MOST_TOKENS = 10
REVOKE = NextStep("link status", "lists them, so that you can revoke one")
# What each client wants after the site's address.
CLIENT_PATHS = {
    "Pano Scrobbler": "/",
    "Web Scrobbler": "/1/submit-listens",
    "Navidrome": "/1/",
    "Jellyfin": "",
    "multi-scrobbler": "",
}


@dataclass(frozen=True)
class PlayerLink:
    token: str
    url: str
    addresses: dict[str, str]  # by client
    local: bool  # the address works only on the bot's own machine


async def link(app: App, ctx: RequestContext) -> PlayerLink:
    """Make another token. Earlier ones keep working, as a player that is refused may lose its listens."""
    async with app.db.write() as conn:
        await ensure_member(conn, ctx)
        if await members.get(conn, ctx.id) is None:
            raise UserError("Your data has just been erased, so nothing was linked.")
        tokens = await players.tokens_of(conn, ctx.id)
        if len(tokens) >= MOST_TOKENS:
            raise UserError(f"You have {MOST_TOKENS} player tokens, which is the limit.", REVOKE)
        secret = await players.issue(conn, ctx.id, app.clock())
    site = app.settings.site_url
    addresses = {client: site + path for client, path in CLIENT_PATHS.items()}
    return PlayerLink(secret, site, addresses, local=app.settings.public_url is None)


async def authenticate(app: App, secret: str) -> Token | None:
    async with app.db.read() as conn:
        return await players.find(conn, secret)


async def tokens(app: App, member: int) -> list[Token]:
    async with app.db.read() as conn:
        return await players.tokens_of(conn, member)


async def revoke(app: App, member: int, label: str) -> None:
    """Revoke one of the member's tokens. What it brought stays."""
    async with app.db.write() as conn:
        chosen = [token for token in await players.tokens_of(conn, member) if token.label == label]
        if not chosen:
            raise UserError("You have no player token with that label.")
        await players.revoke(conn, chosen)
