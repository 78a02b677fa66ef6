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
from bot.history.sources import Source
from bot.members.context import RequestContext

commands = typer.Typer()


class LinkService(StrEnum):
    LASTFM = "lastfm"
    LISTENBRAINZ = "listenbrainz"


link = typer.Typer(
    cls=implying(lambda arguments: None if arguments else "status"),
    context_settings={"token_normalize_func": str.lower},
    help="Bring your listening from Last.fm or ListenBrainz.",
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
def status(member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Fetch what is new in your linked accounts, and say how far each has been read. The default."""
    _print(run_as(member, _link_and_read, None, None), as_json)


@commands.command()
def unlink(
    service: Annotated[
        LinkService | None, typer.Argument(case_sensitive=False, help="Needed only if you linked both.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Also delete the plays that only it brought.")] = False,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Stop reading a linked account."""
    chosen = Source(service) if service else None
    source, plays = run_as(member, lambda app, ctx: linking.unlink(app, ctx.id, chosen, remove=remove))
    if as_json:
        print_json({"service": linking.service_name(source), "plays": plays, "removed": remove})
    else:
        typer.echo(f"{linking.service_name(source)} is unlinked. {unlinked(plays, removed=remove)}")


async def _link_and_read(
    app: App, ctx: RequestContext, service: LinkService | None, name: str | None
) -> list[LinkStatus]:
    if service and name is not None:
        await linking.link(app, ctx, Source(service), name)
    if not await sync.read_now(app, ctx.id, service, note):
        raise UserError("No such account is linked. Link one with `auxcord link lastfm|listenbrainz USERNAME`.")
    return await linking.statuses(app, ctx.id)


def _print(statuses: list[LinkStatus], as_json: bool) -> None:
    if as_json:
        print_json(statuses)
        return
    for each in statuses:
        typer.echo(printable(f"{each.service}, {each.account}: {progress(each)}"))
