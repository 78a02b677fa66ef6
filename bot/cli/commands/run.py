"""auxcord run."""

import typer

commands = typer.Typer()


@commands.command()
def run() -> None:
    """Run the Discord bot. It needs DISCORD_TOKEN."""
    import asyncio
    import logging

    from bot.runtime import serve
    from bot.settings import Settings

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("alembic").setLevel(logging.WARNING)
    # The bot never joins a voice channel, so discord.py's warnings about missing voice libraries would only mislead.
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in record.getMessage())
    asyncio.run(serve(Settings.load()))
