"""auxcord releases."""

from typing import Annotated, Literal

import typer

from bot.app import App
from bot.cli.members import ServerOption, on_server
from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.members.context import RequestContext
from bot.recommend import releases
from bot.recommend.releases import DEFAULT_DAYS, MOST_DAYS, Releases
from bot.recommend.words import release_kind, releases_checked

commands = typer.Typer()


@commands.command("releases")
def releases_(
    who: Annotated[Literal["me", "server"], typer.Option(help="Whose artists.")] = "me",
    days: Annotated[int, typer.Option(min=1, max=MOST_DAYS, help="How far back to look.")] = DEFAULT_DAYS,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """New albums and singles by your artists, or by a server's."""

    async def ask(app: App, ctx: RequestContext) -> Releases:
        return await releases.recent(app, await on_server(app, ctx, server), days, everyone=who == "server")

    found = run_as(member, ask)
    if as_json:
        print_json(found.releases)
    elif found.releases:
        rows = [(each.title, each.artist, release_kind(each), each.released) for each in found.releases]
        print_table("New releases", ["Title", "Artist", "Kind", "Released"], rows)
    else:
        typer.echo(f"Nothing in the last {days} days. --days looks further back.")
    note(releases_checked(found))
