"""Connecting to Discord, with a plain sentence for each way in which that fails."""

import math

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.chat.client import Auxcord
from bot.errors import UserError
from bot.settings import Settings

PORTAL = "https://discord.com/developers/applications"
PERMISSIONS = discord.Permissions(view_channel=True, send_messages=True, embed_links=True, attach_files=True)
INTENTS_OFF = (
    f"Auxcord needs two privileged intents. At {PORTAL}, open your app, then Bot, switch on "
    "Presence Intent and Server Members Intent, save, and start Auxcord again."
)
SPARE_SESSIONS = 100  # of the 1,000 a day, past which Discord resets the token


def token_of(settings: Settings) -> str:
    if settings.discord_token is None:
        raise UserError(
            f"Set DISCORD_TOKEN to your bot's token: at {PORTAL}, open your app, then Bot, then Reset Token."
        )
    return settings.discord_token.get_secret_value()


async def log_in(bot: Auxcord) -> str:
    """Log in and sync the commands. Returns the link that invites the bot to a server."""
    settings = bot.app.settings
    if settings.discord_api_url:
        Route.BASE = str(settings.discord_api_url).rstrip("/")
    if settings.discord_gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(str(settings.discord_gateway_url))
    try:
        await bot.login(token_of(settings))
    except discord.LoginFailure:
        raise UserError(
            f"Discord refused DISCORD_TOKEN. For a new one, open your app at {PORTAL}, then Bot, then Reset Token."
        ) from None
    except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
        raise UserError(f"Discord cannot be reached ({error}). Check the network and try again.") from None
    _check_intents(bot.application_flags)
    await _check_session_limit(bot)
    assert bot.application_id
    return discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS)


async def stay_connected(bot: Auxcord) -> None:
    try:
        await bot.connect()
    except discord.PrivilegedIntentsRequired:
        raise UserError(INTENTS_OFF) from None
    except discord.ConnectionClosed as error:
        raise UserError(
            f"Discord closed the connection with code {error.code}. Check the token and shard settings."
        ) from None


def _check_intents(flags: discord.ApplicationFlags) -> None:
    """Refuse before connecting: each refused connection would use up one of the day's sessions."""
    presences = flags.gateway_presence or flags.gateway_presence_limited
    members = flags.gateway_guild_members or flags.gateway_guild_members_limited
    if not (presences and members):
        raise UserError(INTENTS_OFF)


async def _check_session_limit(bot: Auxcord) -> None:
    """Stop a restart loop, whatever its cause, before it costs the token."""
    try:
        limits = await bot.fetch_session_start_limits()
    except (discord.GatewayNotFound, discord.HTTPException):
        return  # not knowing is no reason to stay offline
    if limits.remaining < SPARE_SESSIONS:
        raise UserError(
            f"This bot has connected {limits.total - limits.remaining:,} times today, and Discord resets its token at "
            f"{limits.total:,}. Find out why it keeps restarting. It can connect again in "
            f"{math.ceil(limits.reset_after / 60_000):,} minutes."
        )
