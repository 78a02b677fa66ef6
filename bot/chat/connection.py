"""Connecting to Discord, with a plain sentence for each way in which that fails."""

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
    assert bot.application_id
    return discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS)


async def stay_connected(bot: Auxcord) -> None:
    try:
        await bot.connect()
    except discord.PrivilegedIntentsRequired:
        raise UserError(
            f"Auxcord needs two privileged intents. At {PORTAL}, open your app, then Bot, switch on "
            "Presence Intent and Server Members Intent, save, and start Auxcord again."
        ) from None
    except discord.ConnectionClosed as error:
        raise UserError(
            f"Discord closed the connection with code {error.code}. Check the token and shard settings."
        ) from None
