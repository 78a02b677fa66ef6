"""auxcord spotify: the operator's house account."""

from typing import Annotated

import typer

from bot.cli.consent_page import redirected_address
from bot.cli.options import JsonOption
from bot.cli.output import note, print_json, printable
from bot.cli.running import run
from bot.clock import date_text
from bot.playlists.house import health, sign_in, writing

commands = typer.Typer()
spotify = typer.Typer(help="The one Spotify account that writes everyone's playlists.", no_args_is_help=True)
commands.add_typer(spotify, name="spotify")


@spotify.command()
def login(
    paste: Annotated[
        bool, typer.Option("--paste", help="Use any device's browser, and paste back its address.")
    ] = False,
) -> None:
    """Sign the house account in. Spotify wants this again every six months."""
    attempt = sign_in.begin()
    account = run(sign_in.finish, attempt, redirected_address(attempt, paste=paste))
    typer.echo(printable(f"Signed in as {account.name}, until {date_text(account.expires_at)}."))


@spotify.command()
def status(as_json: JsonOption = False) -> None:
    """Who is signed in, until when, and whether Spotify is limiting the bot."""
    state = run(health.state)
    if as_json:
        print_json(state)
    else:
        typer.echo(printable(state.summary))


@spotify.command()
def logout() -> None:
    """Delete the stored sign-in. Playlists stay on Spotify, and members get links and files."""
    waiting = run(writing.sweep)
    run(sign_in.sign_out)
    typer.echo("Signed out. To withdraw the app's access as well, visit https://www.spotify.com/account/apps.")
    if waiting:
        note(f"Playlists still to be emptied: {waiting}. That happens when their account is signed in again.")
