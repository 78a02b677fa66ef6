"""auxcord link and unlink."""

from enum import StrEnum
from typing import Annotated

import typer

from bot.app import App
from bot.cli.options import JsonOption, MemberOption, implying
from bot.cli.output import note, print_json, printable
from bot.cli.running import run_as
from bot.errors import UserError
from bot.history.accounts import linking, sync
from bot.history.accounts.linking import LinkStatus
from bot.history.accounts.words import progress, unlinked
from bot.history.players import linking as players
from bot.history.players.words import LOCAL_ONLY, described
from bot.history.sources import Source
from bot.members.context import RequestContext

commands = typer.Typer()


class LinkService(StrEnum):
    LASTFM = "lastfm"
    LISTENBRAINZ = "listenbrainz"
    PLAYER = "player"


link = typer.Typer(
    cls=implying(lambda arguments: None if arguments else "status"),
    context_settings={"token_normalize_func": str.lower},
    help="Bring your listening from Last.fm, ListenBrainz or a player.",
)
commands.add_typer(link, name="link")
UsernameArgument = Annotated[
    str | None, typer.Argument(help="The user name there, or the profile's address. Without it, fetch what is new.")
]


@link.command()
def lastfm(username: UsernameArgument = None, member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Link a Last.fm account, and read its whole history."""
    _print(run_as(member, _link_and_read, LinkService.LASTFM, username), as_json)


@link.command()
def listenbrainz(username: UsernameArgument = None, member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Link a ListenBrainz account, and read its whole history."""
    _print(run_as(member, _link_and_read, LinkService.LISTENBRAINZ, username), as_json)


@link.command()
def player(member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Make a token with which players send their listens to `auxcord run` or `auxcord serve`."""
    made = run_as(member, players.link)
    if as_json:
        print_json({"token": made.token, "url": made.url, "addresses": made.addresses})
        return
    typer.echo(f"In your player, choose ListenBrainz with a custom address. The token is shown only now: {made.token}")
    for client, address in made.addresses.items():
        typer.echo(f"  {client}: {address}")
    if made.local:
        note(LOCAL_ONLY)


@link.command()
def status(member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Fetch what is new in your linked accounts, and list them and your player tokens. The default."""
    tokens = run_as(member, lambda app, ctx: players.tokens(app, ctx.id))
    _print(run_as(member, _link_and_read, None, None, required=not tokens), as_json)
    for token in tokens:
        note(f"{described(token)}.")


@commands.command()
def unlink(
    service: Annotated[
        LinkService | None, typer.Argument(case_sensitive=False, help="Needed only if you linked several.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Also delete the plays that only it brought.")] = False,
    token: Annotated[str | None, typer.Option(help="Revoke only the player token with this label.")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Stop reading a linked account, or revoke your player tokens."""
    if token is not None:
        if remove or service not in (None, LinkService.PLAYER):
            raise UserError("--token revokes one player token, and goes with no other service and no --remove.")
        run_as(member, lambda app, ctx: players.revoke(app, ctx.id, token))
        if as_json:
            print_json({"revoked": token})
        else:
            typer.echo("The token no longer works. What it brought stays.")
        return
    chosen = Source(service) if service else None
    source, plays = run_as(member, lambda app, ctx: linking.unlink(app, ctx.id, chosen, remove=remove))
    if as_json:
        print_json({"service": linking.service_name(source), "plays": plays, "removed": remove})
    else:
        typer.echo(f"{linking.service_name(source)} is unlinked. {unlinked(source, plays, removed=remove)}")


async def _link_and_read(
    app: App, ctx: RequestContext, service: LinkService | None, name: str | None, *, required: bool = True
) -> list[LinkStatus]:
    if service and name is not None:
        await linking.link(app, ctx, Source(service), name)
    if not await sync.read_now(app, ctx.id, service, note) and required:
        raise UserError("No such account is linked. Link one with `auxcord link lastfm|listenbrainz USERNAME`.")
    return await linking.statuses(app, ctx.id)


def _print(statuses: list[LinkStatus], as_json: bool) -> None:
    if as_json:
        print_json(statuses)
        return
    for each in statuses:
        typer.echo(printable(f"{each.service}, {each.account}: {progress(each)}"))
