"""Options and arguments that several commands share."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup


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
