"""auxcord run and serve."""

import asyncio
import logging

import typer

from bot import runtime
from bot.settings import Settings

commands = typer.Typer()


@commands.command()
def run() -> None:
    """Run the Discord bot, with the web pages and background jobs. It needs DISCORD_TOKEN."""
    _set_up_logging()
    asyncio.run(runtime.run(Settings.load(), with_discord=True))


@commands.command()
def serve() -> None:
    """Run the web pages and background jobs without Discord. Messages for Discord wait for `auxcord run`."""
    _set_up_logging()
    asyncio.run(runtime.run(Settings.load(), with_discord=False))


def _set_up_logging() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("alembic").setLevel(logging.WARNING)
    # The bot never joins a voice channel, so discord.py's warnings about missing voice libraries would only mislead.
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in record.getMessage())
