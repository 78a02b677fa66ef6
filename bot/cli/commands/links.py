"""auxcord link and unlink."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import JsonOption, MemberOption, note, print_json, printable, run_as
from bot.errors import UserError

if TYPE_CHECKING:
    from bot.features.app import App
    from bot.features.askers import Asker
    from bot.features.linking import LinkStatus

commands = typer.Typer()


class Service(StrEnum):
    LASTFM = "lastfm"
    LISTENBRAINZ = "listenbrainz"


ServiceArgument = Annotated[Service | None, typer.Argument(case_sensitive=False)]


@commands.command()
def link(
    service: ServiceArgument = None,
    username: Annotated[str | None, typer.Argument(help="The user name there, or the profile's address.")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Link Last.fm or ListenBrainz and read the whole history. With no user name, fetch what is new."""
    from bot.wording.links import progress

    found = run_as(member, _link_and_read, service, username)
    if as_json:
        print_json(found)
    for status in [] if as_json else found:
        typer.echo(printable(f"{status.service}, {status.account}: {progress(status)}"))


@commands.command()
def unlink(
    service: ServiceArgument = None,
    remove: Annotated[bool, typer.Option("--remove", help="Also delete the plays that only it brought.")] = False,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Stop reading a linked account."""
    from bot.features import linking
    from bot.store.sources import Source
    from bot.wording.links import unlinked

    chosen = Source(service) if service else None
    source, plays = run_as(member, lambda app, asker: linking.unlink(app, asker.id, chosen, remove=remove))
    if as_json:
        print_json({"service": linking.service_name(source), "plays": plays, "removed": remove})
    else:
        typer.echo(f"{linking.service_name(source)} is unlinked. {unlinked(plays, removed=remove)}")


async def _link_and_read(app: "App", asker: "Asker", service: Service | None, name: str | None) -> list["LinkStatus"]:
    from bot.features import linking, scrobbles
    from bot.store.sources import Source

    if service and name is not None:
        await linking.link(app, asker, Source(service), name)
    if not await scrobbles.read_now(app, asker.id, service, note):
        raise UserError("No such account is linked. Link one with `auxcord link lastfm|listenbrainz USERNAME`.")
    return await linking.statuses(app, asker.id)
