"""auxcord favourites."""

from typing import Annotated

import typer

from bot.app import App
from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.recommend import favourites
from bot.words import listed, quoted

commands = typer.Typer()


@commands.command("favourites")
def favourites_(
    artists: Annotated[
        list[str] | None, typer.Option("--artist", help="Up to five. They replace your earlier favourites.")
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Have none.")] = False,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show or name the artists you love. They count as taste, so recommend and discover work with no plays."""
    if artists and clear:
        raise UserError("Give --artist or --clear, not both.")

    async def change(app: App, ctx: RequestContext) -> list[str]:
        if clear:
            await favourites.clear(app, ctx)
        elif artists and (unknown := (await favourites.choose(app, ctx, artists)).unknown):
            note(f"Nothing was found for {listed([quoted(name) for name in unknown])}.")
        return await favourites.of(app, ctx)

    named = run_as(member, change)
    if as_json:
        print_json(named)
    elif named:
        print_table("Your favourite artists", ["Artist"], [[name] for name in named])
        note("They count as your taste. Next, try `auxcord discover`.")
    else:
        typer.echo("You have no favourite artists. Name one with --artist.")
