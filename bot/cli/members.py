"""Members and servers on the command line, where they have ids but no names."""

from typing import Annotated

import typer

from bot.app import App
from bot.cli.options import discord_id
from bot.members.context import RequestContext, on_discord
from bot.members.sql.members import LOCAL_LISTENER

ServerOption = Annotated[
    int | None,
    typer.Option(parser=discord_id, metavar="ID", help="A Discord server id. Default: all the member's servers."),
]


async def on_server(app: App, ctx: RequestContext, server: int | None) -> RequestContext:
    """The context narrowed to `--server`, if that was given."""
    return ctx if server is None else await on_discord(app, ctx.id, server)


def member_name(member: int) -> str:
    return "the local listener" if member == LOCAL_LISTENER else f"member {member}"
