"""What the commands share: their options, a way into the features, and output."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Concatenate, ParamSpec, TypeVar

import typer
from typer.core import TyperGroup

if TYPE_CHECKING:
    from bot.app import App
    from bot.members.context import RequestContext

COMMAND = "`auxcord {}`"
BRING_HISTORY = "Bring a history with `auxcord import FILE`."

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


def discord_id(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 2**63):
        raise typer.BadParameter("a Discord id is a long number. Switch on Developer Mode in Discord to copy one.")
    return int(text)


MemberOption = Annotated[
    int | None,
    typer.Option("--member", parser=discord_id, metavar="ID", help="A Discord user id. Default: the local listener."),
]
CountOption = Annotated[int, typer.Option("--count", "-n", min=1, max=500, help="How many songs.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]


def implying(subcommand: Callable[[list[str]], str | None]) -> type[TyperGroup]:
    """A group whose subcommand may be left out. `subcommand` says which one the arguments then mean, if any."""

    class Group(TyperGroup):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            shared: list[str] = []  # options that every subcommand takes, and that may come before its name
            while args and (words := {"--json": 1, "--member": 2}.get(args[0])):
                shared, args = shared + args[:words], args[words:]
            named = bool(args) and args[0].lower() in (*self.commands, "--help")
            if not named and (implied := subcommand(args)):
                args = [implied, *args]
            return super().parse_args(ctx, [*args[:1], *shared, *args[1:]])

    return Group


def run(
    feature: Callable[Concatenate["App", Arguments], Awaitable[Result]],
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> Result:
    """Open the database and call `feature(app, ...)`."""
    import asyncio

    from bot.app import open_app
    from bot.settings import Settings

    async def call() -> Result:
        async with open_app(Settings.load()) as app:
            return await feature(app, *arguments, **options)

    return asyncio.run(call())


def run_as(
    member: int | None,
    feature: Callable[Concatenate["App", "RequestContext", Arguments], Awaitable[Result]],
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> Result:
    """Open the database and call `feature(app, ctx, ...)` for `--member`."""
    from bot.members.context import on_command_line

    async def call(app: "App") -> Result:
        return await feature(app, await on_command_line(app, member), *arguments, **options)

    return run(call)


def print_json(value: object) -> None:
    import msgspec

    typer.echo(msgspec.json.encode(value))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(printable(str(cell))) for cell in row))
    Console().print(Text(printable(title), "bold"), table)  # the table's own title would wrap at the table's width


def note(sentence: str) -> None:
    """A remark beside the result, on stderr so that --json stays one value."""
    typer.echo(printable(sentence), err=True)


def printable(text: str) -> str:
    """A song's name must not be able to send the terminal commands."""
    return text.translate(dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " "))
